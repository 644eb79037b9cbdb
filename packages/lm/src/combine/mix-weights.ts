import { FloatList } from '@noisy-channel/core';
import {
  encodeBlock,
  NO_WORD,
  readBlocks,
  type TextInput,
  type Vocabulary,
} from '@noisy-channel/corpus';
import { tokensOf } from '../characters.js';
import type { LanguageModel } from '../model/language-model.js';
import { scoreStream } from '../query/score-stream.js';
import { emptyText } from '../read-text.js';
import { toStream } from '../stream.js';
import { markersOf } from '../words.js';
import { fromLog } from './normalise.js';

const MOST_ROUNDS = 1000;
const SETTLED = 1e-6;

/**
 * The weights under which a mixture gives a text the highest probability, found by EM. Words that
 * no model knows say nothing about the weights, and are left out.
 * @param vocabulary The words of all the models.
 */
export async function fitMixtureWeights(
  models: readonly LanguageModel[],
  vocabulary: Vocabulary,
  heldout: TextInput,
): Promise<number[]> {
  const probabilities = await scoreByAll(models, vocabulary, heldout);
  if (probabilities.length === 0) throw emptyText(heldout);
  let weights = models.map(() => 1 / models.length);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const before = weights;
    weights = reestimate(before, probabilities);
    if (weights.every((weight, index) => Math.abs(weight - before[index]) < SETTLED)) break;
  }
  return weights;
}

/** Each token's probability under each model in turn. */
async function scoreByAll(
  models: readonly LanguageModel[],
  vocabulary: Vocabulary,
  heldout: TextInput,
): Promise<Float64Array> {
  const markers = markersOf(vocabulary);
  const ids = models.map((model) => vocabulary.idsIn(model.vocabulary));
  const probabilities = new FloatList();
  for await (const block of readBlocks(tokensOf(heldout, models[0].characters))) {
    const stream = toStream(encodeBlock(block, vocabulary, 'mark'), markers);
    const scores = models.map((model, index) => {
      const own = ids[index];
      return scoreStream(
        model,
        stream.map((word) => (own[word] === NO_WORD ? model.unknownWord : own[word])),
      );
    });
    stream.forEach((word, at) => {
      const isBlankLine = word === markers.end && stream[at - 1] === markers.begin;
      if (word === markers.begin || word === markers.unknown || isBlankLine) return;
      scores.forEach((own, index) => {
        probabilities.push(ids[index][word] === NO_WORD ? 0 : fromLog(own[at]));
      });
    });
  }
  return probabilities.toArray();
}

function reestimate(weights: readonly number[], probabilities: Float64Array): number[] {
  const models = weights.length;
  const shares = new Float64Array(models);
  for (let at = 0; at < probabilities.length; at += models) {
    let mixed = Number.MIN_VALUE;
    for (let model = 0; model < models; model++)
      mixed += weights[model] * probabilities[at + model];
    for (let model = 0; model < models; model++) {
      shares[model] += (weights[model] * probabilities[at + model]) / mixed;
    }
  }
  const total = shares.reduce((sum, share) => sum + share);
  return Array.from(shares, (share) => share / total);
}
