import { IntList, withRoom } from '@noisy-channel/core';
import type { Matrix } from '../math/matrix.js';
import { transitionsOf, type Hmms, type Transitions } from '../model/acoustic-model.js';
import type { Scorer } from '../model/emissions.js';
import { STATES_PER_PHONE, untiedState } from '../model/phones.js';
import { FINAL, INITIAL, type TranscriptGraphs } from './transcript-graph.js';

/** A search that loses its way is tried again with the beam this many times as wide. */
const WIDENINGS = [1, 4, 16];
/** Beyond this many tokens (16 bytes each), the recording does not fit its transcript. */
const MAX_TOKENS = 2 ** 25;
const LEAST_POSTERIOR = 1e-4;
const LAST_POSITION = STATES_PER_PHONE - 1;

/** Is told how likely a tied state is at a frame, and how likely it is to be left after it. */
export type Visitor = (state: number, frame: number, posterior: number, leaving: number) => void;

/** A step of a path is a node of the graph, times four, plus the position in its phone. */
export function nodeOf(step: number): number {
  return step >> 2;
}

export function toUntiedStates(graphs: TranscriptGraphs, path: Int32Array): Int32Array {
  return path.map((step) => untiedState(graphs.triphones[nodeOf(step)], step & 3));
}

function logAdd(a: number, b: number): number {
  return a > b ? a + Math.log1p(Math.exp(b - a)) : b + Math.log1p(Math.exp(a - b));
}

/** Matches recordings to their transcripts. It keeps only the tokens that stay within the beam. */
export class Trellis {
  /** The log likelihood that the latest search found. */
  logLikelihood: number = -Infinity;
  private readonly scorer: Scorer;
  private readonly transitions: Transitions;
  /** The tied state of each step. */
  private readonly tied: Int32Array;
  /** The latest token at each step. It belongs to a frame only if it lies in that frame's range. */
  private readonly tokenAt: Int32Array;
  private readonly firstToken: IntList = new IntList();
  private tokenCount: number = 0;
  private steps: Int32Array = new Int32Array(1024);
  private sources: Int32Array = new Int32Array(1024);
  private scores: Float64Array = new Float64Array(1024);
  private sums: boolean = false;

  constructor(
    model: Hmms,
    private readonly graphs: TranscriptGraphs,
  ) {
    this.scorer = model.emissions.scorer();
    this.transitions = transitionsOf(model);
    this.tokenAt = new Int32Array(4 * graphs.triphones.length);
    this.tied = this.tokenAt.map((_, step) =>
      (step & 3) > LAST_POSITION ? 0 : model.tree.stateOf(graphs.triphones[nodeOf(step)], step & 3),
    );
  }

  /** The best path's step at each frame, unless the transcript does not fit. */
  viterbi(transcript: number, features: Matrix, beam: number): Int32Array | undefined {
    this.sums = false;
    let token = this.search(transcript, features, beam);
    if (token < 0) return undefined;
    const path = new Int32Array(features.rows);
    for (let frame = path.length - 1; frame >= 0; frame--, token = this.sources[token]) {
      path[frame] = this.steps[token];
    }
    return path;
  }

  /** Visits the states' posteriors from the last frame to the first. False if nothing fits. */
  forwardBackward(transcript: number, features: Matrix, beam: number, visit: Visitor): boolean {
    this.sums = true;
    if (this.search(transcript, features, beam) < 0) return false;
    let later: Map<number, number> | undefined;
    for (let frame = features.rows - 1; frame >= 0; frame--)
      later = this.stepBack(frame, later, visit);
    return true;
  }

  /** Returns the best final token, or -1. */
  private search(transcript: number, features: Matrix, beam: number): number {
    for (const widening of WIDENINGS) {
      this.scorer.load(features);
      if (!this.forward(transcript, features.rows, beam * widening)) break;
      const token = this.finish(features.rows);
      if (token >= 0) return token;
    }
    return -1;
  }

  private forward(transcript: number, frames: number, beam: number): boolean {
    const { firstNode, flags } = this.graphs;
    this.tokenAt.fill(-1, 4 * firstNode[transcript], 4 * firstNode[transcript + 1]);
    this.tokenCount = this.firstToken.length = 0;
    this.firstToken.push(0);
    for (let node = firstNode[transcript]; node < firstNode[transcript + 1]; node++) {
      if (flags[node] & INITIAL) this.reach(4 * node, 0, -1, 0);
    }
    for (let frame = 0; frame < frames && this.tokenCount < MAX_TOKENS; frame++) {
      const best = this.emit(frame);
      this.firstToken.push(this.tokenCount);
      if (frame === frames - 1) return true;
      this.advance(frame, best - beam);
    }
    return false;
  }

  private emit(frame: number): number {
    const { steps, scores, tied, scorer } = this;
    let best = -Infinity;
    for (let token = this.firstToken.values[frame]; token < this.tokenCount; token++) {
      const score = (scores[token] += scorer.score(tied[steps[token]], frame));
      if (score > best) best = score;
    }
    return best;
  }

  private advance(frame: number, floor: number): void {
    const { firstSuccessor, successors } = this.graphs;
    const { stay, leave } = this.transitions;
    const end = this.tokenCount;
    for (let token = this.firstToken.values[frame]; token < end; token++) {
      const score = this.scores[token];
      if (score < floor) continue;
      const step = this.steps[token];
      const state = this.tied[step];
      this.reach(step, score + stay[state], token, end);
      if ((step & 3) < LAST_POSITION) {
        this.reach(step + 1, score + leave[state], token, end);
        continue;
      }
      for (let at = firstSuccessor[nodeOf(step)]; at < firstSuccessor[nodeOf(step) + 1]; at++) {
        this.reach(4 * successors[at], score + leave[state], token, end);
      }
    }
  }

  private reach(step: number, score: number, source: number, firstOfFrame: number): void {
    let token = this.tokenAt[step];
    if (token < firstOfFrame) {
      token = this.tokenAt[step] = this.tokenCount++;
      if (token === this.steps.length) this.grow();
      this.steps[token] = step;
    } else if (this.sums) {
      score = logAdd(score, this.scores[token]);
    } else if (score <= this.scores[token]) {
      return;
    }
    this.scores[token] = score;
    this.sources[token] = source;
  }

  private grow(): void {
    this.steps = withRoom(this.steps, this.tokenCount);
    this.sources = withRoom(this.sources, this.tokenCount);
    this.scores = withRoom(this.scores, this.tokenCount);
  }

  private isFinal(step: number): boolean {
    return (step & 3) === LAST_POSITION && (this.graphs.flags[nodeOf(step)] & FINAL) !== 0;
  }

  private finish(frames: number): number {
    let best = -1;
    this.logLikelihood = -Infinity;
    for (let token = this.firstToken.values[frames - 1]; token < this.tokenCount; token++) {
      if (!this.isFinal(this.steps[token])) continue;
      const score = this.scores[token] + this.transitions.leave[this.tied[this.steps[token]]];
      if (score > this.logLikelihood) best = token;
      this.logLikelihood = (this.sums ? logAdd : Math.max)(this.logLikelihood, score);
    }
    return best;
  }

  /**
   * For each step of a frame, the log likelihood of that frame and all after it.
   * @param later The same for the next frame, if there is one.
   */
  private stepBack(
    frame: number,
    later: Map<number, number> | undefined,
    visit: Visitor,
  ): Map<number, number> {
    const { stay, leave } = this.transitions;
    const fromHere = new Map<number, number>();
    for (
      let token = this.firstToken.values[frame];
      token < this.firstToken.values[frame + 1];
      token++
    ) {
      const step = this.steps[token];
      const state = this.tied[step];
      const onwards = later ? this.afterLeaving(step, later) : this.isFinal(step) ? 0 : -Infinity;
      const leaving = leave[state] + onwards;
      const staying = stay[state] + (later?.get(step) ?? -Infinity);
      if (leaving === -Infinity && staying === -Infinity) continue;
      const backward = logAdd(leaving, staying);
      const forward = this.scores[token] - this.logLikelihood;
      const posterior = Math.exp(forward + backward);
      // A token this unlikely adds next to nothing to those before it either.
      if (posterior < LEAST_POSTERIOR ** 2) continue;
      fromHere.set(step, backward + this.scorer.score(state, frame));
      if (posterior >= LEAST_POSTERIOR) visit(state, frame, posterior, Math.exp(forward + leaving));
    }
    return fromHere;
  }

  private afterLeaving(step: number, later: Map<number, number>): number {
    if ((step & 3) < LAST_POSITION) return later.get(step + 1) ?? -Infinity;
    const { firstSuccessor, successors } = this.graphs;
    let sum = -Infinity;
    for (let at = firstSuccessor[nodeOf(step)]; at < firstSuccessor[nodeOf(step) + 1]; at++) {
      const score = later.get(4 * successors[at]);
      if (score !== undefined) sum = logAdd(sum, score);
    }
    return sum;
  }
}
