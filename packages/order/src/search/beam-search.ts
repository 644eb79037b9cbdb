import { hashPair, PairMap } from '@noisy-channel/core';
import { FREE, type Bag } from '../bag.js';
import type { Feature } from '../scorer.js';
import { futureCost, type FutureCost } from './future-cost.js';
import { Ranking } from './ranking.js';
import { Extensions, Stack } from './stack.js';
import { FIRST_NODE, Trail } from './trail.js';

export interface BeamOptions {
  beam: number;
  /** Whether the trail keeps the orders that were merged into better ones. */
  alternatives: boolean;
  /** Once it is true, the search finishes with a beam of one. */
  shouldStop?: () => boolean;
}

/** Builds orders from left to right, keeping the best few of each length. It reuses its memory. */
export class BeamSearch {
  private current: Stack = new Stack();
  private next: Stack = new Stack();
  private readonly extensions: Extensions = new Extensions();
  private readonly ranking: Ranking = new Ranking();
  private readonly merged: PairMap = new PairMap();
  private readonly trail: Trail = new Trail();
  /** The indices of the features that rank the extensions. */
  private readonly previewed: number[];
  private bag!: Bag;
  private future!: FutureCost;
  private beam: number = 0;

  /** The features' scorers must have begun the bag, which is not empty, before each search. */
  constructor(private readonly features: readonly Feature[]) {
    const all = [...features.keys()];
    const quick = all.filter((index) => !features[index].scorer.isSlow);
    this.previewed = quick.length > 0 ? quick : all;
  }

  /** The trail is good until the next search. */
  search(bag: Bag, { beam, alternatives, shouldStop }: BeamOptions): Trail {
    this.start(bag, beam);
    for (let length = 0; length < bag.size; length++) {
      this.extend();
      this.select(shouldStop?.() ? 1 : beam, alternatives);
      [this.current, this.next] = [this.next, this.current];
    }
    this.finish();
    return this.trail;
  }

  private start(bag: Bag, beam: number): void {
    const { current, features, trail } = this;
    this.bag = bag;
    this.beam = beam;
    this.future = futureCost(bag, features);
    for (const stack of [current, this.next])
      stack.reserve(beam, bag.starts.length, features.length);
    this.extensions.reserve(beam * bag.starts.length);
    trail.clear();
    current.size = 1;
    current.nodes[0] = FIRST_NODE;
    // Only differences in future cost count, so it is reckoned from the empty order's.
    current.scores[0] = current.futures[0] = 0;
    current.forced[0] = FREE;
    current.coverage.fill(0, 0, 2);
    current.unused.set(bag.starts);
    current.unusedCounts[0] = bag.starts.length;
    features.forEach(({ scorer }, index) => (current.states[index * beam] = scorer.start));
  }

  private prepare(): void {
    const { states, size } = this.current;
    this.features.forEach(({ scorer }, index) => {
      scorer.prepare?.(states.subarray(index * this.beam, index * this.beam + size));
    });
  }

  private extend(): void {
    const { current, extensions, features, beam } = this;
    this.prepare();
    extensions.size = 0;
    for (let parent = 0; parent < current.size; parent++) {
      const from = extensions.size;
      this.listExtensions(parent);
      for (const index of this.previewed) {
        const { scorer, weight } = features[index];
        const state = current.states[index * beam + parent];
        scorer.preview(state, extensions, from, extensions.size, weight);
      }
    }
  }

  private listExtensions(parent: number): void {
    const { unused, unusedCounts, forced, scores, futures } = this.current;
    const { entries, totals, parents, places } = this.extensions;
    const { entryAt, starts } = this.bag;
    const { entering } = this.future;
    const outlook = scores[parent] + futures[parent];
    const isFree = forced[parent] === FREE;
    const row = parent * starts.length;
    const choices = isFree ? unusedCounts[parent] : 1;
    let size = this.extensions.size;
    for (let choice = 0, previous = FREE; choice < choices; choice++) {
      const place = isFree ? unused[row + choice] : forced[parent];
      if (place === previous) continue;
      places[size] = previous = place;
      entries[size] = entryAt[place];
      parents[size] = parent;
      totals[size++] = outlook - entering[place];
    }
    this.extensions.size = size;
  }

  private select(beam: number, alternatives: boolean): void {
    const { current, next, extensions, features, ranking, merged } = this;
    ranking.reset(extensions.totals, extensions.size);
    merged.clear();
    next.size = 0;
    for (let taken = 0; taken < extensions.size && next.size < beam; taken++) {
      const extension = ranking.take();
      const parent = extensions.parents[extension];
      const place = extensions.places[extension];
      const entry = extensions.entries[extension];
      let context = 0;
      for (let index = 0; index < features.length; index++) {
        const state = current.states[index * this.beam + parent];
        context = hashPair(context, features[index].scorer.contextAfter(state, entry));
      }
      const low = (current.coverage[2 * parent] + hashPair(place, 1)) | 0;
      const high = (current.coverage[2 * parent + 1] + hashPair(2, place)) | 0;
      const child = merged.getOrAdd(low, high ^ context, next.size);
      if (child === next.size) {
        next.coverage[2 * child] = low;
        next.coverage[2 * child + 1] = high;
        this.addChild(parent, place, entry);
        next.surprises[child] = next.scores[child] - this.previewOf(extension);
      } else if (alternatives) this.addAlternative(extension, child);
    }
  }

  private addChild(parent: number, place: number, entry: number): void {
    const { current, next, features, beam, trail, future } = this;
    const child = next.size++;
    let gain = 0;
    for (let index = 0; index < features.length; index++) {
      const { scorer, weight } = features[index];
      gain += weight * scorer.step(current.states[index * beam + parent], entry);
      next.states[index * beam + child] = scorer.next;
    }
    next.scores[child] = current.scores[parent] + gain;
    next.futures[child] = current.futures[parent] - future.entering[place] - future.leaving[place];
    next.forced[child] = this.bag.followerOf[place];
    next.nodes[child] = trail.extend(current.nodes[parent], entry, gain);
    this.copyUnused(parent, child, place);
  }

  /** All but one copy of `place`; a place within a phrase is not among them. */
  private copyUnused(parent: number, child: number, place: number): void {
    const width = this.bag.starts.length;
    const [from, to] = [this.current.unused, this.next.unused];
    const end = parent * width + this.current.unusedCounts[parent];
    let size = 0;
    for (let at = parent * width, dropped = place; at < end; at++) {
      if (from[at] === dropped) dropped = FREE;
      else to[child * width + size++] = from[at];
    }
    this.next.unusedCounts[child] = size;
  }

  /** An extension's score as the previews have it, without its future cost. */
  private previewOf(extension: number): number {
    const { totals, parents, places } = this.extensions;
    const future =
      this.current.futures[parents[extension]] - this.future.entering[places[extension]];
    return totals[extension] - future;
  }

  private addAlternative(extension: number, child: number): void {
    const { current, next, extensions } = this;
    const parent = extensions.parents[extension];
    const score = Math.min(this.previewOf(extension) + next.surprises[child], next.scores[child]);
    const gain = score - current.scores[parent];
    const entry = extensions.entries[extension];
    this.trail.join(current.nodes[parent], next.nodes[child], entry, gain);
  }

  private finish(): void {
    const { current, features, beam, trail } = this;
    this.prepare();
    for (let last = 0; last < current.size; last++) {
      const gain = features.reduce(
        (sum, { scorer, weight }, index) =>
          sum + weight * scorer.finish(current.states[index * beam + last]),
        0,
      );
      trail.end(current.nodes[last], gain, current.scores[last] + gain);
    }
  }
}
