import { withRoom } from '@noisy-channel/core';
import type { AlignedShard, Links } from '@noisy-channel/corpus';

export const MONOTONE = 0;
export const SWAP = 1;
export const DISCONTINUOUS = 2;
export const ORIENTATIONS = 3;

/** The links of one sentence pair at a time, indexed by position. */
export class SentenceLinks {
  sourceLength: number = 0;
  targetLength: number = 0;
  /** Source position `i` has the shard's links from `firstLink[i]` up to `firstLink[i + 1]`. */
  firstLink: Int32Array = new Int32Array(0);
  /** The first and last source position linked to each target position; the last is -1 if none is. */
  firstSource: Int32Array = new Int32Array(0);
  lastSource: Int32Array = new Int32Array(0);
  readonly links: Links;

  constructor(private readonly shard: AlignedShard) {
    this.links = shard.links;
  }

  moveTo(pair: number): void {
    const { source, target, links } = this.shard;
    const sourceLength = (this.sourceLength = source.offsets[pair + 1] - source.offsets[pair]);
    const targetLength = (this.targetLength = target.offsets[pair + 1] - target.offsets[pair]);
    this.firstLink = withRoom(this.firstLink, sourceLength + 1);
    this.firstSource = withRoom(this.firstSource, targetLength).fill(sourceLength, 0, targetLength);
    this.lastSource = withRoom(this.lastSource, targetLength).fill(-1, 0, targetLength);
    const end = links.offsets[pair + 1];
    for (let position = 0, link = links.offsets[pair]; position <= sourceLength; position++) {
      this.firstLink[position] = link;
      for (; link < end && links.source[link] === position; link++) {
        const linked = links.target[link];
        if (this.lastSource[linked] < 0) this.firstSource[linked] = position;
        this.lastSource[linked] = position;
      }
    }
  }

  /** Whether no word of the target span is linked outside the source span. Ends are included. */
  staysWithin(
    targetFirst: number,
    targetLast: number,
    sourceFirst: number,
    sourceLast: number,
  ): boolean {
    for (let target = targetFirst; target <= targetLast; target++) {
      if (this.firstSource[target] < sourceFirst || this.lastSource[target] > sourceLast)
        return false;
    }
    return true;
  }

  /**
   * Moses' word-based orientation: the target word next to a phrase is linked either to the source
   * word on the same side of it or to the one on the other side.
   */
  orientation(target: number, sameSide: number, otherSide: number): number {
    const monotone = this.isLinked(sameSide, target);
    if (monotone === this.isLinked(otherSide, target)) return DISCONTINUOUS;
    return monotone ? MONOTONE : SWAP;
  }

  /** {@link orientation} between the nearest words that have links. `step` leads away from the phrase. */
  orientationOverGaps(target: number, sameSide: number, otherSide: number, step: number): number {
    let linked = target;
    while (linked >= 0 && linked < this.targetLength && this.lastSource[linked] < 0) linked += step;
    return this.orientation(
      linked,
      this.linkedSource(sameSide, step),
      this.linkedSource(otherSide, -step),
    );
  }

  private linkedSource(from: number, step: number): number {
    const { firstLink, sourceLength } = this;
    let source = from;
    while (source >= 0 && source < sourceLength && firstLink[source] === firstLink[source + 1])
      source += step;
    return source;
  }

  /** The corners before and after the sentences count as links. */
  private isLinked(source: number, target: number): boolean {
    if (source < 0) return target < 0;
    if (source === this.sourceLength) return target === this.targetLength;
    for (let link = this.firstLink[source]; link < this.firstLink[source + 1]; link++) {
      if (this.links.target[link] === target) return true;
    }
    return false;
  }
}
