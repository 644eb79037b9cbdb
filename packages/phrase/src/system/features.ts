import { NoisyError } from '@noisy-channel/core';
import { FeatureKind, type Feature } from '@noisy-channel/schema/phrase/v1/system';
import { REORDERING_COLUMNS } from '../table/table-arrays.js';

export const DEFAULT_TABLE_LIMIT = 20;
export const DEFAULT_DISTORTION_LIMIT = 6;
export const NO_DISTORTION_LIMIT = -1;

/** A feature's place in the flat vectors of scores and of weights. */
export interface FeatureSlot {
  name: string;
  kind: FeatureKind;
  offset: number;
  size: number;
}

export function makeFeature(kind: FeatureKind, name: string, weights: readonly number[]): Feature {
  return { kind, name, weights: [...weights], tableLimit: 0, overClasses: false };
}

/** The features that every system has, named and weighted as in a new moses.ini. */
export function basicFeatures(): Feature[] {
  return [
    makeFeature(FeatureKind.FEATURE_KIND_WORD_PENALTY, 'WordPenalty0', [-1]),
    makeFeature(FeatureKind.FEATURE_KIND_PHRASE_PENALTY, 'PhrasePenalty0', [0.2]),
    makeFeature(FeatureKind.FEATURE_KIND_DISTORTION, 'Distortion0', [0.3]),
    makeFeature(FeatureKind.FEATURE_KIND_UNKNOWN_WORD_PENALTY, 'UnknownWordPenalty0', [1]),
  ];
}

/** Moses' four scores start at 0.2, and any further ones count only once they are tuned. */
export function tableFeature(index: number, columns: number, tableLimit: number): Feature {
  const weights = Array.from({ length: columns }, (_, column) => (column < 4 ? 0.2 : 0));
  const feature = makeFeature(FeatureKind.FEATURE_KIND_TABLE, `TranslationModel${index}`, weights);
  return { ...feature, tableLimit };
}

export function reorderingFeature(): Feature {
  const weights = new Array<number>(REORDERING_COLUMNS).fill(0.3);
  return makeFeature(FeatureKind.FEATURE_KIND_REORDERING, 'LexicalReordering0', weights);
}

export function languageModelFeature(index: number, weight: number, overClasses: boolean): Feature {
  const feature = makeFeature(FeatureKind.FEATURE_KIND_LANGUAGE_MODEL, `LM${index}`, [weight]);
  return { ...feature, overClasses };
}

/** The features with new weights for those that are named. */
export function reweigh(
  features: readonly Feature[],
  weights: Readonly<Record<string, readonly number[]>>,
): Feature[] {
  for (const [name, values] of Object.entries(weights)) {
    const size = features.find((feature) => feature.name === name)?.weights.length;
    if (size === undefined)
      throw new NoisyError('bad-option', `there is no feature called ${name}.`);
    if (values.length !== size || !values.every(Number.isFinite)) {
      throw new NoisyError('bad-option', `${name} needs ${size} finite weights.`);
    }
  }
  return features.map((feature) =>
    Object.hasOwn(weights, feature.name)
      ? { ...feature, weights: [...weights[feature.name]] }
      : feature,
  );
}

export function layOut(features: readonly Feature[]): FeatureSlot[] {
  let end = 0;
  return features.map(({ name, kind, weights: { length: size } }) => {
    end += size;
    return { name, kind, offset: end - size, size };
  });
}
