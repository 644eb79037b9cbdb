import { NoisyError } from '@noisy-channel/core';
import type { LanguageModel } from '@noisy-channel/lm';
import { makePart, messageOf, partOf, type ModelPart } from '@noisy-channel/schema';
import { OrderModelInfo } from '@noisy-channel/schema/order/v1/order';
import { plainNGram } from './ngram/train-ngram.js';

/** One of the models whose scores are summed, with a weight for each of its features. */
export interface Component {
  name: string;
  weights: number[];
  part: ModelPart;
}

/** A word ordering model, as plain data. */
export interface OrderModel {
  lowercase: boolean;
  lexicon?: ModelPart;
  components: Component[];
}

export function orderModelToPart({ lowercase, lexicon, components }: OrderModel): ModelPart {
  const parts = Object.fromEntries(components.map(({ name, part }) => [name, part]));
  return makePart(
    OrderModelInfo,
    { lowercase, components },
    {},
    { ...parts, ...(lexicon && { lexicon }) },
  );
}

export function orderModelFromPart(part: ModelPart): OrderModel {
  const { lowercase, components } = messageOf(part, OrderModelInfo);
  return {
    lowercase,
    lexicon: 'lexicon' in part.parts ? part.parts.lexicon : undefined,
    components: components.map(({ name, weights }) => ({
      name,
      weights,
      part: partOf(part, name),
    })),
  };
}

export function checkWordModel(model: LanguageModel): void {
  if (!model.characters) return;
  const problem = 'the language model is of characters, but ordering needs one of words.';
  throw new NoisyError('bad-model', problem);
}

/** Orders words by a language model alone. */
export function fromLanguageModel(model: LanguageModel): OrderModel {
  checkWordModel(model);
  return {
    lowercase: false,
    components: [{ name: 'ngram', weights: [1], part: plainNGram(model) }],
  };
}
