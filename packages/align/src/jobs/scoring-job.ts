import type { Job } from '@noisy-channel/core';
import type { PairView, TextShard } from '../inference/grid.js';
import { infer, startInference, type Inference } from '../inference/infer.js';
import type { Parameters } from '../model/parameters.js';
import { lastStage, type Recipe, type Stage } from '../model/recipes.js';
import { both, other, SOURCE, TARGET, type Both, type Side } from '../sides.js';

/** The score of a pair that is empty or too long, which no other pair goes below. */
const LOWEST_SCORE = -100;

/** Translations keep closer to the expected length than a Poisson variable does. */
const LENGTH_WEIGHT = 2;
/** What a whole copy costs. The power spares pairs that share only names and numbers. */
const COPY = { penalty: 10, power: 4 };
/** What each nat costs by which a side's company falls short of the margin. */
const STRAY_LANGUAGE = { penalty: 6, margin: -0.3 };

interface ScoringTypes {
  shard: TextShard;
  parameters: { model: Parameters; twins: Int32Array };
  output: Float64Array;
}

export const scoringJob: Job<ScoringTypes> = {
  name: 'align/score',
  label: () => 'Scoring pairs',
  map: (shard, { model, twins }) => ({
    output: scorePairs(infer(startInference(shard, model), scoringStage(model.recipe)), twins),
  }),
};

/** Model 3's likelihood is out of reach, so it is judged by the HMM that it starts from. */
export function scoringStage(recipe: Recipe): Stage {
  const stage = lastStage(recipe);
  return stage === 'ibm3' ? 'hmm' : stage;
}

/**
 * A pair's score is in nats a token: how much likelier one side is given the other than alone, in
 * the worse direction. Copies and stray languages predict well too, so they are penalised.
 * @param twins For each source word, the target word with the same spelling, or NO_WORD.
 */
export function scorePairs(inference: Inference, twins: Int32Array): Float64Array {
  const { model } = inference;
  const { text, pairs, pairCount } = inference.grid;
  const scores = new Float64Array(pairCount).fill(LOWEST_SCORE);
  for (const pair of pairs) {
    const { starts, lengths } = pair;
    const words = both((side) =>
      text[side].tokens.subarray(starts[side], starts[side] + lengths[side]),
    );
    const company = words.map(
      (tokens, side) =>
        tokens.reduce((sum, word) => sum + model.company[side][word], 0) / tokens.length,
    );
    const score =
      Math.min(...model.generated.map((side) => fitOf(inference, pair, side))) -
      COPY.penalty * copiedShare(words, twins) ** COPY.power -
      STRAY_LANGUAGE.penalty * Math.max(0, STRAY_LANGUAGE.margin - Math.min(...company));
    scores[pair.index] = Math.max(score, LOWEST_SCORE);
  }
  return scores;
}

function fitOf({ model, logRatios }: Inference, { index, lengths }: PairView, side: Side): number {
  const length = lengths[side];
  const rate = model.forms[side].tokens / model.forms[other(side)].tokens;
  const expected = rate * lengths[other(side)];
  // The log of the Poisson probability of this length, over the most that any rate could give it.
  const lengthFit = length - expected - length * Math.log(length / expected);
  const logRatio = logRatios[side][index] + LENGTH_WEIGHT * lengthFit;
  return logRatio / length + Math.log1p(-model.recipe.nullProbability);
}

/** The share of the longer side that also stands, unchanged, on the other. */
function copiedShare(words: Both<Int32Array>, twins: Int32Array): number {
  const copied = words[SOURCE].reduce((sum, word) => sum + +words[TARGET].includes(twins[word]), 0);
  return copied / Math.max(words[SOURCE].length, words[TARGET].length);
}
