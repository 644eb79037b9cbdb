import { lineError, NoisyError } from '@noisy-channel/core';

/** A link between two words, counted from 0. Gold links that are not sure are possible. */
export interface WordLink {
  source: number;
  target: number;
  sure: boolean;
  confidence?: number;
}

/** In percent. */
export interface AlignmentScore {
  aer: number;
  precision: number;
  recall: number;
}

/** Past any sentence, and small enough for a table of all links. */
const POSITIONS = 10_000;

/** Reads `i-j`, `i-j:confidence`, and `i?j` or `ipj` for a possible link. Repeats count once. */
export function parseLinks(text: string, file: string, line: number): WordLink[] {
  const links = new Map<number, WordLink>();
  for (const token of text.match(/\S+/g) ?? []) {
    const match = /^(\d+)([-?pP])(\d+)(?::([01](?:\.\d+)?))?$/.exec(token);
    const [source, target] = [Number(match?.[1]), Number(match?.[3])];
    if (!match || Math.max(source, target) >= POSITIONS) {
      const problem = `${JSON.stringify(token.slice(0, 40))} is not a link. Write i-j, or i?j for a possible link, with positions from 0 to ${POSITIONS - 1}.`;
      throw lineError(file, line, problem);
    }
    const link: WordLink = { source, target, sure: match[2] === '-' };
    if (match[4]) link.confidence = Number(match[4]);
    if (!links.get(keyOf(link))?.sure) links.set(keyOf(link), link);
  }
  return [...links.values()];
}

/** Och and Ney's (2003) measures: precision against possible links, recall against sure ones. */
export function alignmentScore(
  gold: readonly (readonly WordLink[])[],
  hypotheses: readonly (readonly Pick<WordLink, 'source' | 'target'>[])[],
): AlignmentScore {
  if (gold.length !== hypotheses.length) {
    throw new NoisyError(
      'bad-input',
      'the gold links and the hypothesis differ in their number of pairs.',
    );
  }
  let [proposed, sure, foundSure, foundPossible] = [0, 0, 0, 0];
  gold.forEach((links, pair) => {
    const found = new Set(hypotheses[pair].map(keyOf));
    proposed += found.size;
    for (const link of links) {
      sure += +link.sure;
      foundPossible += +found.has(keyOf(link));
      foundSure += +(link.sure && found.has(keyOf(link)));
    }
  });
  if (sure === 0) {
    throw new NoisyError('bad-input', 'the gold file has no sure links, which are written i-j.');
  }
  return {
    aer: 100 - (100 * (foundSure + foundPossible)) / (proposed + sure),
    precision: (100 * foundPossible) / Math.max(proposed, 1),
    recall: (100 * foundSure) / sure,
  };
}

function keyOf({ source, target }: Pick<WordLink, 'source' | 'target'>): number {
  return source * POSITIONS + target;
}
