import { foldCase, type Lexicon, type Pronunciation } from './lexicon.js';

/** Such as `<unk>` and `[noise]`. */
const MARKER = /^[<[].*[>\]]$/;
const LETTER = /[\p{L}\p{M}\p{N}]/gu;

/** A word's letters in lower case, none for a marker. A Hangul syllable is its two or three letters. */
export function lettersOf(word: string): string[] {
  if (MARKER.test(word)) return [];
  const apart = foldCase(word).replace(/\p{Script=Hangul}+/gu, (text) => text.normalize('NFD'));
  return apart.match(LETTER) ?? [];
}

/** Pronounces each word as its letters. */
export function spellOut(words: Iterable<string>): Pronunciation[] {
  return Array.from(words, (word) => ({ word, phones: lettersOf(word) })).filter(
    ({ phones }) => phones.length > 0,
  );
}

/** Whether a lexicon came from `spellOut`. */
export function isSpelledOut(lexicon: Lexicon): boolean {
  for (const { word, phones } of lexicon)
    if (phones.join(' ') !== lettersOf(word).join(' ')) return false;
  return true;
}
