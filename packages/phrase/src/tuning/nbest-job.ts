import { concatenate, type Job } from '@noisy-channel/core';
import { BleuReferences } from '@noisy-channel/metrics';
import type { ModelPart } from '@noisy-channel/schema';
import { Translator } from '../search/translator.js';
import { TranslationSystem } from '../system/translation-system.js';
import type { Candidates } from './candidate-pool.js';
import type { DevPair } from './dev-pair.js';

/** Narrower than for translating: it finds the same best translation nearly every time. */
const BEAM = 150;

/** The rows of all a shard's sentences, end to end, each sentence's best first. */
export interface ShardCandidates extends Candidates {
  counts: number[];
}

interface Decoding {
  shard: DevPair[];
  parameters: { system: ModelPart; nbest: number; label: string };
  output: ShardCandidates;
}

export const nbestJob: Job<Decoding> = {
  name: 'phrase/nbest',
  label: ({ label }) => label,

  map(pairs, { system, nbest }) {
    const translator = new Translator(TranslationSystem.fromPart(system));
    const features: Float32Array[] = [];
    const statistics: Float32Array[] = [];
    const counts = pairs.map(({ source, target }) => {
      const reference = new BleuReferences([target]);
      const translations = translator.translate(source, { nbest, beam: BEAM });
      features.push(
        concatenate(
          Float32Array,
          translations.map(({ featureVector }) => new Float32Array(featureVector)),
        ),
      );
      statistics.push(
        new Float32Array(translations.flatMap(({ words }) => reference.statistics(words))),
      );
      return translations.length;
    });
    return {
      output: {
        counts,
        features: concatenate(Float32Array, features),
        statistics: concatenate(Float32Array, statistics),
      },
    };
  },
};
