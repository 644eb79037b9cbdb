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
}

export interface Recognition extends Alternative {
  words: TimedWord[];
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
};

export const NOTHING_HEARD: Recognition = {
  ...NO_WORDS,
  words: [],
  alternatives: [NO_WORDS],
  optimal: true,
  lattices: [],
};

export function joinTexts(...texts: string[]): string {
  return texts.filter((text) => text !== '').join(' ');
}

function append(a: Alternative, b: Alternative): Alternative {
  const sum = (name: keyof Alternative['features']): number => a.features[name] + b.features[name];
  return {
    text: joinTexts(a.text, b.text),
    score: a.score + b.score,
    features: {
      acoustic: sum('acoustic'),
      languageModel: sum('languageModel'),
      words: sum('words'),
    },
  };
}

/** The best `count` ways to say the first and then the second. */
function combine(
  first: readonly Alternative[],
  second: readonly Alternative[],
  count: number,
): Alternative[] {
  // A pair of ranks i and j has (i + 1)(j + 1) - 1 pairs that are no worse.
  const pairs = first.flatMap((a, rank) =>
    second.slice(0, Math.floor(count / (rank + 1))).map((b) => append(a, b)),
  );
  const seen = new Set<string>();
  return pairs
    .sort((a, b) => b.score - a.score)
    .filter(({ text }) => !seen.has(text) && seen.add(text))
    .slice(0, count);
}

/** One recognition from those of an utterance's stretches. */
export function joinRecognitions(parts: readonly Recognition[], nbest: number): Recognition {
  if (parts.length === 1) return parts[0];
  const alternatives = parts.reduce(
    (best, part) => combine(best, part.alternatives, nbest),
    NOTHING_HEARD.alternatives,
  );
  return {
    ...alternatives[0],
    words: parts.flatMap(({ words }) => words),
    alternatives,
    optimal: parts.every(({ optimal }) => optimal),
    lattices: parts.flatMap(({ lattices }) => lattices),
  };
}
