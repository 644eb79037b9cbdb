import { MAX_BAG_WORDS, Orderer, orderModelFromPart } from '@noisy-channel/order';
import { partOf, type ModelPart } from '@noisy-channel/schema';
import { FeatureKind, type Feature } from '@noisy-channel/schema/phrase/v1/system';
import type { Translation } from '../search/translation.js';
import { makeFeature, type FeatureSlot } from './features.js';
import type { TranslationSystem } from './translation-system.js';

/** The search lists at least this many translations for an ordering model to choose from. */
export const RESCORED = 20;

/** A weight for each of an ordering model's scores. They count only once they are tuned. */
export function orderFeature(model: ModelPart): Feature {
  const weights = orderModelFromPart(model).components.flatMap(({ weights }) => weights);
  return makeFeature(FeatureKind.FEATURE_KIND_WORD_ORDER, 'WordOrder0', weights.fill(0));
}

/**
 * Adds a word ordering model's scores to finished translations. The search cannot: that model
 * judges each word against the rest of its sentence, which is not known before the end.
 */
export class OrderRescorer {
  private constructor(
    private readonly orderer: Orderer,
    private readonly slot: FeatureSlot,
    private readonly weights: Float64Array,
  ) {}

  /** Undefined if the system has no ordering model. */
  static of(system: TranslationSystem): OrderRescorer | undefined {
    const slot = system.features.find(({ kind }) => kind === FeatureKind.FEATURE_KIND_WORD_ORDER);
    if (!slot) return undefined;
    const model = orderModelFromPart(partOf(system.toPart(), 'orderModel'));
    return new OrderRescorer(new Orderer(model), slot, system.weights);
  }

  /** Best first. What A* proved of the other features no longer holds. */
  rescore(translations: readonly Translation[]): Translation[] {
    const { name, offset } = this.slot;
    const rescored = translations.map((translation): Translation => {
      const values = this.scoresOf(translation.words);
      const featureVector = translation.featureVector.slice();
      featureVector.set(values, offset);
      const gain = values.reduce((sum, value, at) => sum + this.weights[offset + at] * value, 0);
      return {
        ...translation,
        score: translation.score + gain,
        features: { ...translation.features, [name]: values },
        featureVector,
        optimal: false,
        upperBound: undefined,
      };
    });
    return rescored.sort((first, second) => second.score - first.score);
  }

  private scoresOf(words: readonly string[]): number[] {
    const values = Object.values(this.orderer.score(words.slice(0, MAX_BAG_WORDS)).features);
    if (words.length <= MAX_BAG_WORDS) return values;
    return this.scoresOf(words.slice(MAX_BAG_WORDS)).map((rest, at) => rest + values[at]);
  }
}
