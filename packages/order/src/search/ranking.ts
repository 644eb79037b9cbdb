export const NONE = -1;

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
  /** One more band takes what is outside the margin. */
  private bands: number = 0;

  /** Ranks the first `count` scores, but for those more than `margin` below the best. */
  reset(scores: Float64Array, count: number, margin: number): void {
    if (count >= this.firstInBand.length) {
      [this.firstInBand, this.nextInBand, this.sorted] = [0, 1, 2].map(
        () => new Int32Array(2 * count),
      );
    }
    const { firstInBand: first, nextInBand: next } = this;
    this.scores = scores;
    this.waiting = this.band = 0;
    this.bands = count;
    let best = scores[0];
    let worst = best;
    for (let at = 0; at < count; at++) {
      first[at] = NONE;
      if (scores[at] > best) best = scores[at];
      if (scores[at] < worst) worst = scores[at];
    }
    const scale = count / (Math.min(best - worst, margin) + 1e-9);
    for (let at = 0; at < count; at++) {
      const band = Math.min(((best - scores[at]) * scale) | 0, count);
      next[at] = first[band];
      first[band] = at;
    }
  }

  /** The next index, or {@link NONE}. */
  take(): number {
    if (this.waiting === 0) this.sortNextBand();
    return this.waiting === 0 ? NONE : this.sorted[--this.waiting];
  }

  private sortNextBand(): void {
    const { scores, sorted, firstInBand, nextInBand } = this;
    let { band } = this;
    while (band < this.bands && firstInBand[band] === NONE) band++;
    if (band === this.bands) return;
    this.band = band + 1;
    let size = 0;
    for (let at = firstInBand[band]; at !== NONE; at = nextInBand[at]) {
      let hole = size++;
      for (; hole > 0 && scores[sorted[hole - 1]] > scores[at]; hole--) {
        sorted[hole] = sorted[hole - 1];
      }
      sorted[hole] = at;
    }
    this.waiting = size;
  }
}
