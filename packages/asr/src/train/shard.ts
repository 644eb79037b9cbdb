import type { TranscriptGraphs } from '../align/transcript-graph.js';
import type { Moments } from '../features/moments.js';
import { rowRange, type Matrix } from '../math/matrix.js';
import type { ContextTree } from '../model/context-tree.js';
import type { TrainingLattice } from './mmi/lattice.js';

/** In an alignment, the frames of an utterance that does not fit its transcript. */
export const UNALIGNED = -1;

/** Some speakers' utterances, one after the other. */
export interface Speech {
  /** Whether it is a slower or faster copy, which stands in for speakers that there are not. */
  isCopy: boolean;
  cepstra: Matrix;
  firstFrame: Int32Array;
  /** The utterances of each batch: up to a few minutes of one speaker. */
  firstUtterance: Int32Array;
  /** One for each batch. */
  moments: Moments[];
  transcripts: (readonly string[])[];
  graphs: TranscriptGraphs;
}

/** What the stages of training have made of some speech so far. */
export interface Shard extends Speech {
  features: Matrix;
  /** Each frame's untied state. */
  alignment: Int32Array;
  lattice?: TrainingLattice;
}

export interface Span {
  utterance: number;
  batch: number;
  start: number;
  end: number;
}

export function spansOf({ firstFrame, firstUtterance }: Speech): Span[] {
  const spans: Span[] = [];
  for (let batch = 0, utterance = 0; utterance < firstFrame.length - 1; utterance++) {
    if (utterance === firstUtterance[batch + 1]) batch++;
    spans.push({ utterance, batch, start: firstFrame[utterance], end: firstFrame[utterance + 1] });
  }
  return spans;
}

export function rowsOf(matrix: Matrix, { start, end }: Span): Matrix {
  return rowRange(matrix, start, end);
}

/** Each frame's tied state, or `UNALIGNED`. */
export function tiedStatesOf({ alignment }: Shard, tree: ContextTree): Int32Array {
  const states = new Int32Array(alignment.length);
  for (let frame = 0, state = UNALIGNED; frame < alignment.length; frame++) {
    const untied = alignment[frame];
    if (frame === 0 || untied !== alignment[frame - 1])
      state = untied === UNALIGNED ? untied : tree.tie(untied);
    states[frame] = state;
  }
  return states;
}
