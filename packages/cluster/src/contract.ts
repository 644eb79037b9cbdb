// All that the workflow and its host tell each other. No training data passes through Temporal.

/** The shards from `start` up to `end`. */
export type Range = [start: number, end: number];

export interface Batch {
  round: string;
  range: Range;
}

export interface Activities {
  mapBatch(batch: Batch): Promise<void>;
}

/** The signal by which a coordinator says that it has a round's data at hand. */
export const OFFER = 'offer';

/** The failure of a batch whose round an earlier coordinator began and this one has not reached. */
export const NOT_OFFERED = 'NotOffered';
