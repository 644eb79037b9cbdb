import type { Job } from '@noisy-channel/core';
import type { ModelPart } from '@noisy-channel/schema';
import { FeaturePipeline } from '../features/pipeline.js';
import { newMatrix, type Matrix } from '../math/matrix.js';
import { rowsOf, spansOf, type Shard } from './shard.js';

export const featuresJob: Job<{ shard: Shard; parameters: ModelPart; output: Matrix }> = {
  name: 'asr/features',
  label: () => 'features',
  map(shard, parameters) {
    const pipeline = FeaturePipeline.fromPart(parameters);
    const output = newMatrix(shard.cepstra.rows, pipeline.dimensions);
    for (const span of spansOf(shard)) {
      const features = pipeline.features(rowsOf(shard.cepstra, span), shard.moments[span.batch]);
      rowsOf(output, span).values.set(features.values);
    }
    return { output };
  },
};
