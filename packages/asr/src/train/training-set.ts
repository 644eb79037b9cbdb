import {
  onDemand,
  releaseAll,
  type Job,
  type JobResult,
  type JobTypes,
  type Runner,
  type Stored,
} from '@noisy-channel/core';
import type { FeaturePipeline } from '../features/pipeline.js';
import { newMatrix, type Matrix } from '../math/matrix.js';
import { featuresJob } from './features-job.js';
import { spansOf, type Shard, type Speech } from './shard.js';

/** The shards of speech, with the features and alignments that each stage hands to the next. */
export class TrainingSet {
  private features: Stored<Matrix>[] = [];
  private alignments: Stored<Int32Array>[] = [];

  constructor(
    readonly runner: Runner,
    private readonly speech: readonly Stored<Speech>[],
    /** The frames of each utterance, shard after shard. The copies come last, and are left out. */
    readonly lengths: readonly number[],
  ) {}

  get frames(): number {
    return this.lengths.reduce((sum, length) => sum + length, 0);
  }

  run<T extends JobTypes & { shard: Shard }>(
    job: Job<T>,
    parameters: T['parameters'],
  ): Promise<JobResult<T>> {
    const shards = this.speech.map((speech, index) =>
      onDemand(() => ({
        ...speech.load(),
        features: this.features.at(index)?.load() ?? newMatrix(0, 0),
        alignment: this.alignments.at(index)?.load() ?? new Int32Array(0),
      })),
    );
    return this.runner.run(job, shards, parameters);
  }

  async computeFeatures(pipeline: FeaturePipeline): Promise<void> {
    releaseAll(this.features.splice(0));
    this.features = (await this.run(featuresJob, pipeline.toPart())).outputs;
  }

  setAlignments(alignments: Stored<Int32Array>[]): void {
    releaseAll(this.alignments);
    this.alignments = alignments;
  }

  /** Each utterance's alignment, shard after shard. */
  *eachAlignment(): Generator<Int32Array> {
    for (const [index, speech] of this.speech.entries()) {
      if (speech.load().isCopy) return;
      const alignment = this.alignments[index].load();
      for (const { start, end } of spansOf(speech.load())) yield alignment.subarray(start, end);
    }
  }

  release(): void {
    releaseAll([...this.speech, ...this.features, ...this.alignments]);
  }
}
