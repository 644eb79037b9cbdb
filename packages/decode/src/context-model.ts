import { withRoom } from '@noisy-channel/core';
import { NO_LABEL } from './hypergraph.js';

/** Scores a path's labels from left to right, remembering what it needs in one 32-bit state. */
export interface ContextModel {
  readonly start: number;
  /** The state after the latest `step`. */
  readonly next: number;
  /** The weighted score of `label` after `state`. Sets `next`. */
  step(state: number, label: number): number;
  /** The weighted score of ending in `state`. */
  finish(state: number): number;
  /** A quicker way to take a batch of steps, if the model has one. Call {@link stepAll}. */
  stepAll?(steps: Steps): void;
}

/** Steps that do not depend on each other, so that a large model's cache misses can overlap. */
export class Steps {
  count: number = 0;
  states: Int32Array = new Int32Array(0);
  labels: Int32Array = new Int32Array(0);
  scores: Float64Array = new Float64Array(0);

  /** Empties the batch, and makes room for so many steps. */
  clear(size: number): void {
    this.count = 0;
    if (size <= this.states.length) return;
    this.states = withRoom(this.states, size);
    this.labels = withRoom(this.labels, size);
    this.scores = withRoom(this.scores, size);
  }

  add(state: number, label: number): void {
    this.states[this.count] = state;
    this.labels[this.count] = label;
    this.scores[this.count++] = 0;
  }
}

/** Adds each step's weighted score to its `scores`, and puts the next state in its `states`. */
export function stepAll(model: ContextModel, steps: Steps): void {
  if (model.stepAll) {
    model.stepAll(steps);
    return;
  }
  const { states, labels, scores } = steps;
  for (let at = 0; at < steps.count; at++) {
    scores[at] += model.step(states[at], labels[at]);
    states[at] = model.next;
  }
}

/** Follows a lattice's edges through a model, which sees neither unlabelled edges nor the goal. */
export class EdgeScorer {
  next: number = 0;

  constructor(private readonly model: ContextModel) {}

  score(state: number, label: number, entersGoal: boolean): number {
    const { model } = this;
    let score = 0;
    this.next = state;
    if (label !== NO_LABEL) {
      score = model.step(state, label);
      this.next = model.next;
    }
    if (!entersGoal) return score;
    score += model.finish(this.next);
    this.next = 0;
    return score;
  }
}
