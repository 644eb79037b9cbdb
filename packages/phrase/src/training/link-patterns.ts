import { IntList } from '@noisy-channel/core';
import { Vocabulary } from '@noisy-channel/corpus';
import type { RecordWriter } from './records.js';

/** Which side of a pair is explained by the other, and its place in a link. */
export const SOURCE_SIDE = 0;
export const TARGET_SIDE = 1;

const NONE = -1;

/** Counts the ways in which the words of each phrase pair were linked. */
export class LinkPatterns {
  private readonly patterns: Vocabulary = new Vocabulary();
  // Nearly every pair has one way, so each keeps a linked list.
  private readonly heads: IntList = new IntList();
  private readonly next: IntList = new IntList();
  private readonly patternOf: IntList = new IntList();
  private readonly counts: IntList = new IntList();

  /** Pairs are numbered in the order in which they first come. */
  add(pair: number, bytes: Uint8Array, start: number, end: number): void {
    const pattern = this.patterns.intern(bytes, start, end);
    if (pair === this.heads.length) this.heads.push(NONE);
    let way = this.heads.values[pair];
    while (way !== NONE && this.patternOf.values[way] !== pattern) way = this.next.values[way];
    if (way !== NONE) {
      this.counts.values[way]++;
      return;
    }
    this.next.push(this.heads.values[pair]);
    this.heads.values[pair] = this.counts.length;
    this.patternOf.push(pattern);
    this.counts.push(1);
  }

  /** Writes the most frequent links for each side, the second empty unless a tie made it differ. */
  writeBest(pair: number, writer: RecordWriter): void {
    const { bytes, offsets } = this.patterns;
    const forTarget = this.best(pair, TARGET_SIDE);
    const forSource = this.best(pair, SOURCE_SIDE);
    writer.field(bytes, offsets[forTarget], offsets[forTarget + 1]);
    if (forSource === forTarget) writer.number(0);
    else writer.field(bytes, offsets[forSource], offsets[forSource + 1]);
  }

  private best(pair: number, side: number): number {
    const [next, counts, patternOf] = [this.next.values, this.counts.values, this.patternOf.values];
    let best = this.heads.values[pair];
    for (let way = next[best]; way !== NONE; way = next[way]) {
      const lead =
        counts[way] - counts[best] || this.breakTie(patternOf[way], patternOf[best], side);
      if (lead > 0) best = way;
    }
    return patternOf[best];
  }

  /** Moses' order: word by word along one side, comparing the sets of positions linked to it. */
  private breakTie(left: number, right: number, side: number): number {
    const [leftLinks, rightLinks] = [this.sorted(left, side), this.sorted(right, side)];
    for (let at = 0; at < Math.min(leftLinks.length, rightLinks.length); at++) {
      const difference = leftLinks[at] - rightLinks[at];
      if (difference === 0) continue;
      return leftLinks[at] >> 8 === rightLinks[at] >> 8 ? difference : -difference;
    }
    return leftLinks.length - rightLinks.length;
  }

  private sorted(pattern: number, side: number): number[] {
    const { bytes, offsets } = this.patterns;
    const links: number[] = [];
    for (let at = offsets[pattern]; at < offsets[pattern + 1]; at += 2) {
      links.push((bytes[at + side] << 8) | bytes[at + 1 - side]);
    }
    return links.sort((first, second) => first - second);
  }
}
