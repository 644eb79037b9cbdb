import type { Job } from '@noisy-channel/core';
import type { ModelPart } from '@noisy-channel/schema';
import { evenPath } from '../align/even-path.js';
import { toUntiedStates, Trellis } from '../align/trellis.js';
import { loudnessThreshold } from '../features/moments.js';
import type { Matrix } from '../math/matrix.js';
import { acousticsFromPart, acousticsToPart, type AcousticModel } from '../model/acoustic-model.js';
import { fitDurations } from '../model/durations.js';
import type { Accumulator } from '../model/emissions.js';
import { rowsOf, spansOf, UNALIGNED, type Shard, type Span } from './shard.js';
import { SUMMING, toStatistics, type SumTypes, type Sums } from './sums.js';

const ALIGNMENT_BEAM = 100;
const LEAST_LOOP = 0.05;
const MOST_LOOP = 0.98;

export interface Round {
  /** Where frames get their states: shared out evenly, as they last were, or from the model. */
  assignment: 'even' | 'kept' | 'viterbi' | 'forward-backward';
  /** Whether a frame goes wholly to its state's nearest Gaussian. */
  hard: boolean;
  /** How many Gaussians the model grows to afterwards. */
  components: number;
  /** Longer utterances sit the round out. */
  maxFrames: number;
  /** Whether the copies at other speeds take part. */
  withCopies: boolean;
}

export interface Reestimation {
  stage: string;
  model: ModelPart;
  rounds: Round[];
  round: number;
}

interface Types extends SumTypes {
  shard: Shard;
  parameters: Reestimation;
  state: Int32Array;
  /** The alignment, after the last round. */
  output: Int32Array;
}

/** From the first loud frame to the last. */
function loudRange(cepstra: Matrix): [number, number] {
  const threshold = loudnessThreshold([cepstra]);
  const isLoud = (_: number, at: number): boolean =>
    at % cepstra.columns === 0 && cepstra.values[at] >= threshold;
  const [first, last] = [cepstra.values.findIndex(isLoud), cepstra.values.findLastIndex(isLoud)];
  return first < 0 ? [0, 0] : [first / cepstra.columns, last / cepstra.columns + 1];
}

/** One shard's expected counts. */
class Counter {
  private readonly accumulator: Accumulator;
  private readonly frames: Float64Array;
  private readonly exits: Float64Array;
  /** Of the durations, where frames are aligned. */
  private readonly squares: Float64Array;
  private aligner: Trellis | undefined;

  constructor(
    private readonly model: AcousticModel,
    private readonly shard: Shard,
    private readonly round: Round,
  ) {
    this.accumulator = model.emissions.accumulator(round.hard);
    this.frames = new Float64Array(model.tree.states);
    this.exits = new Float64Array(model.tree.states);
    this.squares = new Float64Array(model.tree.states);
  }

  /** Counts an utterance, and brings its part of the alignment up to date where it can. */
  count(span: Span, alignment: Int32Array): void {
    const { assignment } = this.round;
    const { graphs, cepstra } = this.shard;
    const features = rowsOf(this.shard.features, span);
    this.accumulator.load(features);
    if (assignment === 'forward-backward') {
      this.trellis.forwardBackward(span.utterance, features, ALIGNMENT_BEAM, this.add);
      return;
    }
    if (assignment !== 'kept') {
      const path =
        assignment === 'even'
          ? evenPath(graphs, span.utterance, features.rows, loudRange(rowsOf(cepstra, span)))
          : this.trellis.viterbi(span.utterance, features, ALIGNMENT_BEAM);
      if (path) alignment.set(toUntiedStates(graphs, path));
      else alignment.fill(UNALIGNED);
    }
    if (alignment[0] !== UNALIGNED) this.countAligned(alignment);
  }

  finish(): [Sums] {
    return toStatistics(this.accumulator.finish(), this.frames, this.exits, this.squares);
  }

  private get trellis(): Trellis {
    return (this.aligner ??= new Trellis(this.model, this.shard.graphs));
  }

  private countAligned(alignment: Int32Array): void {
    for (let start = 0, frame = 0; start < alignment.length; start = frame) {
      const state = this.model.tree.tie(alignment[start]);
      while (frame < alignment.length && alignment[frame] === alignment[start])
        this.accumulator.add(state, frame++, 1);
      this.exits[state]++;
      this.frames[state] += frame - start;
      this.squares[state] += (frame - start) ** 2;
    }
  }

  private readonly add = (
    state: number,
    frame: number,
    posterior: number,
    leaving: number,
  ): void => {
    this.accumulator.add(state, frame, posterior);
    this.frames[state] += posterior;
    this.exits[state] += leaving;
  };
}

/** Expectation-maximisation of the emissions and transitions, by a schedule of rounds. */
export const reestimateJob: Job<Types> = {
  name: 'asr/reestimate',
  label: ({ stage, round, rounds }) => `${stage}, round ${round + 1} of ${rounds.length}`,

  map(shard, { model, rounds, round }, { state }) {
    const alignment = state ?? new Int32Array(shard.features.rows).fill(UNALIGNED);
    if (!state) alignment.set(shard.alignment);
    const carried = round + 1 < rounds.length ? { state: alignment } : { output: alignment };
    if (shard.isCopy && !rounds[round].withCopies) return carried;
    const counter = new Counter(acousticsFromPart(model), shard, rounds[round]);
    for (const span of spansOf(shard)) {
      if (span.end - span.start > rounds[round].maxFrames) continue;
      counter.count(span, alignment.subarray(span.start, span.end));
    }
    return { statistics: counter.finish(), ...carried };
  },

  ...SUMMING,

  update(parameters, [total]) {
    const { rounds, round } = parameters;
    const [emissions, frames, exits, squares] = total.load();
    const old = acousticsFromPart(parameters.model);
    const model = acousticsToPart({
      ...old,
      emissions: old.emissions.reestimate(emissions, rounds[round].components),
      durations: fitDurations(exits, frames, squares),
      loops: old.loops.map((_, state) => {
        const loop = 1 - (exits[state] + 1) / (frames[state] + 4);
        return Math.min(Math.max(loop, LEAST_LOOP), MOST_LOOP);
      }),
    });
    return {
      parameters: { ...parameters, model, round: round + 1 },
      done: round + 1 === rounds.length,
    };
  },
};
