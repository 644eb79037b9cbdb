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
