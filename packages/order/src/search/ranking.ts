import { withRoom } from '@noisy-channel/core';

const NONE = -1;

/**
 * Gives the indices of some scores from the highest down, ties in their own order. The scores are
 * dealt into as many bands, and only the bands that are reached get sorted.
 */
export class Ranking {
  private scores: Float64Array = new Float64Array(0);
  private firstInBand: Int32Array = new Int32Array(0);
  private nextInBand: Int32Array = new Int32Array(0);
  /** What is left of the current band, best last. */
  private sorted: Int32Array = new Int32Array(0);
  private waiting: number = 0;
  private band: number = 0;

  reset(scores: Float64Array, count: number): void {
    this.scores = scores;
    const first = (this.firstInBand = withRoom(this.firstInBand, count).fill(NONE, 0, count));
    const next = (this.nextInBand = withRoom(this.nextInBand, count));
    this.sorted = withRoom(this.sorted, count);
    this.waiting = this.band = 0;
    let [best, worst] = [scores[0], scores[0]];
    for (let at = 1; at < count; at++) {
      if (scores[at] > best) best = scores[at];
      if (scores[at] < worst) worst = scores[at];
    }
    const scale = (count - 1) / (best - worst + 1e-9);
    for (let at = 0; at < count; at++) {
      const band = ((best - scores[at]) * scale) | 0;
      next[at] = first[band];
      first[band] = at;
    }
  }

  /** To be called at most once for each score. */
  take(): number {
    if (this.waiting === 0) this.sortNextBand();
    return this.sorted[--this.waiting];
  }

  private sortNextBand(): void {
    const { scores, sorted, firstInBand, nextInBand } = this;
    while (firstInBand[this.band] === NONE) this.band++;
    let size = 0;
    for (let at = firstInBand[this.band++]; at !== NONE; at = nextInBand[at]) {
      let hole = size++;
      for (; hole > 0 && scores[sorted[hole - 1]] > scores[at]; hole--) {
        sorted[hole] = sorted[hole - 1];
      }
      sorted[hole] = at;
    }
    this.waiting = size;
  }
}
