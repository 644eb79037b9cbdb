import type { Vocabulary } from '@noisy-channel/corpus';

// Moses reads | as a separator, [x] as a non-terminal and <s> as the start of a sentence. Its own
// tokeniser writes those characters as entities, and so do we. Text that came from that tokeniser
// has none of them left, and is written as it is.

const ENTITIES = new Map([
  ['|', '&#124;'],
  ['[', '&#91;'],
  [']', '&#93;'],
  ['<', '&lt;'],
  ['>', '&gt;'],
  ['&', '&amp;'],
]);
const CHARACTERS = new Map([...ENTITIES].map(([character, entity]) => [entity, character]));

/** An ampersand is escaped only where it would otherwise read as one of the other entities. */
const SPECIAL = /[|[\]<>]|&(?=(?:amp;)*(?:#124|#91|#93|lt|gt);)/g;
const ESCAPED = /&(?:#124|#91|#93|lt|gt);|&amp;(?=(?:amp;)*(?:#124|#91|#93|lt|gt);)/g;

export const ESCAPING_WARNING =
  "some words have | [ ] < or >, so Moses' input must have them as &#124; &#91; &#93; &lt; &gt;.";

export function escapeWord(word: string): string {
  return word.replace(SPECIAL, (character) => ENTITIES.get(character) ?? character);
}

export function unescapeText(text: string): string {
  return text.replace(ESCAPED, (entity) => CHARACTERS.get(entity) ?? entity);
}

export function wordsOf(vocabulary: Vocabulary): string[] {
  return Array.from({ length: vocabulary.size }, (_, id) => vocabulary.word(id));
}

/** How the words of both languages are written in Moses' files. */
export interface Spelling {
  source: string[];
  target: string[];
  escaped: boolean;
}

export function spellForMoses(
  sourceVocabulary: Vocabulary,
  targetVocabulary: Vocabulary,
): Spelling {
  const [source, target] = [wordsOf(sourceVocabulary), wordsOf(targetVocabulary)];
  const escaped = [source, target].some((words) => words.some((word) => /[|[\]<>]/.test(word)));
  if (!escaped) return { source, target, escaped };
  return { source: source.map(escapeWord), target: target.map(escapeWord), escaped };
}
