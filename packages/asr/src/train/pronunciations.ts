import type { Transcribed } from '../data/transcripts.js';
import type { Pronunciation } from '../lexicon/lexicon.js';
import type { Pronouncer } from '../lexicon/pronouncer.js';
import {
  ANY_WORD,
  contextOf,
  FIRST_IN_WORD,
  phoneOf,
  PLACE,
  positionOf,
  SILENCE,
  triphoneOf,
} from '../model/phones.js';
import { UNALIGNED } from './shard.js';

/** The phones of each word in an utterance's alignment. */
function wordsOf(alignment: Int32Array): number[][] {
  const words: number[][] = [];
  alignment.forEach((state, frame) => {
    if (state === alignment[frame - 1] || positionOf(state) !== 0) return;
    const phone = phoneOf(triphoneOf(state));
    if (phone === ANY_WORD || contextOf(triphoneOf(state), PLACE) & FIRST_IN_WORD) words.push([]);
    if (phone !== SILENCE) words[words.length - 1].push(phone);
  });
  return words;
}

/** How each word of the training set was said. */
export function* pronunciationsHeard(
  utterances: readonly Transcribed[],
  alignments: Iterable<Int32Array>,
  pronouncer: Pronouncer,
  phoneNames: readonly string[],
): Generator<Pronunciation> {
  const isSilent = (word: string): boolean => {
    const ways = pronouncer.pronounce(word);
    return ways.length > 0 && ways.every(({ phones }) => phones.length === 0);
  };
  let index = 0;
  for (const alignment of alignments) {
    const spoken = utterances[index++].words.filter((word) => !isSilent(word));
    if (alignment[0] === UNALIGNED) continue;
    for (const [at, phones] of wordsOf(alignment).entries()) {
      if (phones[0] !== ANY_WORD)
        yield { word: spoken[at], phones: phones.map((phone) => phoneNames[phone]) };
    }
  }
}
