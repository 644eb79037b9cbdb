import { NoisyError } from '@noisy-channel/core';

export interface TimedWord {
  word: string;
  /** In seconds from the start of the utterance. */
  start: number;
  end: number;
  /** The posterior probability of the word at its time, from 0 to 1. */
  confidence: number;
}

export interface Alternative {
  text: string;
  /** The acoustic log likelihood plus the weighted language model score, less the word penalties. */
  score: number;
  /** The terms of the score, unweighted. The acoustic one includes the pronunciations' weights. */
  features: Record<'acoustic' | 'languageModel' | 'words', number>;
  words: TimedWord[];
}

export interface Recognition extends Alternative {
  /** The n-best list, starting with the best itself. */
  alternatives: Alternative[];
  /** Whether it is certain that nothing scores higher, which takes a search without a beam. */
  optimal: boolean;
  /** If they were asked for: an OpenFst acceptor, as text, for each stretch that was searched. */
  lattices: { start: number; fst: string }[];
}

const NO_WORDS: Alternative = {
  text: '',
  score: 0,
  features: { acoustic: 0, languageModel: 0, words: 0 },
  words: [],
};

export const NOTHING_HEARD: Recognition = {
  ...NO_WORDS,
  alternatives: [NO_WORDS],
  optimal: true,
  lattices: [],
};

export function joinTexts(texts: readonly string[]): string {
  return texts.filter((text) => text !== '').join(' ');
}

/** The alternatives of a long recording hold no more words than this in all. */
const MAX_LISTED_WORDS = 5_000_000;

/** One alternative from each stretch so far, the latest first. */
interface Choice {
  score: number;
  latest: Alternative;
  before?: Choice;
}

/** The best `count` ways to go on from the choices with one more stretch. */
function extend(choices: readonly Choice[], next: readonly Alternative[], count: number): Choice[] {
  // A pair of ranks i and j has (i + 1)(j + 1) - 1 pairs that are no worse.
  const pairs = choices.flatMap((before, rank) =>
    next
      .slice(0, Math.floor(count / (rank + 1)))
      .map((latest) => ({ score: before.score + latest.score, latest, before })),
  );
  return pairs.sort((a, b) => b.score - a.score).slice(0, count);
}

function spellOut(choice: Choice): Alternative {
  const parts: Alternative[] = [];
  for (let at: Choice | undefined = choice; at; at = at.before) parts.push(at.latest);
  parts.reverse();
  const sum = (name: keyof Alternative['features']): number =>
    parts.reduce((total, { features }) => total + features[name], 0);
  return {
    text: joinTexts(parts.map(({ text }) => text)),
    score: choice.score,
    features: {
      acoustic: sum('acoustic'),
      languageModel: sum('languageModel'),
      words: sum('words'),
    },
    words: parts.flatMap(({ words }) => words),
  };
}

/** One recognition from those of an utterance's stretches. */
export function joinRecognitions(parts: readonly Recognition[], nbest: number): Recognition {
  if (parts.length === 1) return parts[0];
  const choices = parts.reduce<Choice[]>(
    (best, part) => extend(best, part.alternatives, nbest),
    [{ score: 0, latest: NO_WORDS }],
  );
  const words = parts.reduce((sum, { features }) => sum + features.words, 0);
  if (words * choices.length > MAX_LISTED_WORDS) {
    throw new NoisyError(
      'limit',
      `the alternatives would hold more than ${MAX_LISTED_WORDS} words. Ask for fewer, or cut the recording.`,
    );
  }
  // Two choices may differ only in the side of a cut on which a word lies.
  const seen = new Set<string>();
  const alternatives = choices
    .map(spellOut)
    .filter(({ text }) => !seen.has(text) && seen.add(text));
  return {
    ...alternatives[0],
    alternatives,
    optimal: parts.every(({ optimal }) => optimal),
    lattices: parts.flatMap(({ lattices }) => lattices),
  };
}
