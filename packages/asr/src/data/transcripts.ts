import { NoisyError } from '@noisy-channel/core';
import type { Lexicon } from '../lexicon/lexicon.js';
import type { Pronouncer } from '../lexicon/pronouncer.js';
import { counted, listSome, type OnWarning } from '../messages.js';
import { compareText, type Utterance } from './utterance.js';

export interface Transcribed extends Utterance {
  words: readonly string[];
}

const OUTER_PUNCTUATION = /^[.,;:!?"“”„«»¿¡…–—-]+|[.,;:!?"“”„«»…–—]+$/g;
const SENTENCE_BOUND = /^<\/?s>$/i;
const MOST_LISTED = 100;

/** The utterances that have a transcript, without the punctuation that the lexicon does not know. */
export function keepTranscribed(
  utterances: readonly Utterance[],
  lexicon: Lexicon | undefined,
  onWarning?: OnWarning,
): Transcribed[] {
  const clean = (word: string): string =>
    lexicon?.find(word).length ? word : word.replace(OUTER_PUNCTUATION, '');
  const isWord = (word: string): boolean => word !== '' && !SENTENCE_BOUND.test(word);
  const kept = utterances.flatMap(({ words, ...rest }) =>
    words ? [{ ...rest, words: words.map(clean).filter(isWord) }] : [],
  );
  if (kept.length === 0) {
    throw new NoisyError(
      'bad-input',
      'no recording has a transcript. Give a data folder whose text has the ids of its wav.scp, or put a .txt file beside each recording.',
    );
  }
  const without = utterances.filter(({ words }) => !words).map(({ id }) => id);
  if (without.length > 0) {
    onWarning?.(
      `leaving out ${counted(without.length, 'utterance')} without a transcript: ${listSome(without)}`,
    );
  }
  return kept;
}

/** Lists the words that the lexicon lacks, most frequent first, and returns their share of all. */
export function reportMissingWords(
  utterances: readonly Transcribed[],
  pronouncer: Pronouncer,
  onWarning?: OnWarning,
): number {
  const counts = new Map<string, number>();
  const all = utterances.flatMap(({ words }) => words);
  for (const word of all) counts.set(word, (counts.get(word) ?? 0) + 1);
  const missing = [...counts]
    .filter(([word]) => pronouncer.pronounce(word).length === 0)
    .sort((a, b) => b[1] - a[1] || compareText(a[0], b[0]));
  if (missing.length === 0) return 0;
  const list = listSome(
    missing.map(([word, count]) => `${word} (${count})`),
    MOST_LISTED,
  );
  onWarning?.(`the lexicon lacks ${counted(missing.length, 'word')} of the transcripts: ${list}`);
  return missing.reduce((sum, [, count]) => sum + count, 0) / all.length;
}
