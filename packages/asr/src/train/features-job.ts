import type { Job } from '@noisy-channel/core';
import type { ModelPart } from '@noisy-channel/schema';
import { FeaturePipeline } from '../features/pipeline.js';
import { newMatrix, type Matrix } from '../math/matrix.js';
import { rowsOf, spansOf, type Shard, type Speech } from './shard.js';

export function featuresOf(speech: Speech, pipeline: FeaturePipeline): Matrix {
  const all = newMatrix(speech.cepstra.rows, pipeline.dimensions);
  for (const span of spansOf(speech)) {
    const features = pipeline.features(rowsOf(speech.cepstra, span), speech.moments[span.batch]);
    rowsOf(all, span).values.set(features.values);
  }
  return all;
}

export const featuresJob: Job<{ shard: Shard; parameters: ModelPart; output: Matrix }> = {
  name: 'asr/features',
  label: () => 'features',
  map: (shard, pipeline) => ({ output: featuresOf(shard, FeaturePipeline.fromPart(pipeline)) }),
};
