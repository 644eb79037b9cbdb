import type { Guess } from './judge.js';
import { USUAL_WEIGHTS, type Weights } from './language.js';

const LM_WEIGHTS = { least: 6, most: 24, step: 1, usualSpread: 5 };
const PENALTIES = { least: -60, most: 60, step: 5, usualSpread: 25 };

const MOST_TRIES = 3;

function gridOf({ least, most, step }: typeof LM_WEIGHTS): number[] {
  return Array.from({ length: (most - least) / step + 1 }, (_, at) => least + at * step);
}

/** Smoother than the errors of the best guess, and so less swayed by a few utterances. */
function expectedErrors(guesses: readonly Guess[], { lmWeight, wordPenalty }: Weights): number {
  const scores = guesses.map(
    ({ acoustic, languageModel, words }) =>
      acoustic + lmWeight * languageModel - wordPenalty * words,
  );
  const best = Math.max(...scores);
  let [mass, errors] = [0, 0];
  scores.forEach((score, at) => {
    const weight = Math.exp((score - best) / lmWeight);
    mass += weight;
    errors += weight * guesses[at].errors;
  });
  return errors / mass;
}

/**
 * Lists know only the rivals of the weights that made them, and nothing of what other weights do to
 * the beam. So their proposal is tried, and moves halfway back to the usual while it does harm.
 */
export async function confirmWeights(
  proposal: Weights,
  doesNoHarm: (weights: Weights) => Promise<boolean>,
): Promise<Weights> {
  let weights = proposal;
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    if (await doesNoHarm(weights)) return weights;
    weights = {
      lmWeight: (weights.lmWeight + USUAL_WEIGHTS.lmWeight) / 2,
      wordPenalty: (weights.wordPenalty + USUAL_WEIGHTS.wordPenalty) / 2,
    };
  }
  return USUAL_WEIGHTS;
}

/** The weights under which n-best lists have the fewest errors. To stray one spread from the usual costs one error. */
export function proposeWeights(lists: readonly Guess[][]): Weights {
  const candidates = gridOf(LM_WEIGHTS).flatMap((lmWeight) =>
    gridOf(PENALTIES).map((wordPenalty) => {
      const weights = { lmWeight, wordPenalty };
      const straying =
        ((lmWeight - USUAL_WEIGHTS.lmWeight) / LM_WEIGHTS.usualSpread) ** 2 +
        ((wordPenalty - USUAL_WEIGHTS.wordPenalty) / PENALTIES.usualSpread) ** 2;
      const cost = lists.reduce((sum, guesses) => sum + expectedErrors(guesses, weights), straying);
      return { weights, cost };
    }),
  );
  return candidates.reduce((best, other) => (other.cost < best.cost ? other : best)).weights;
}
