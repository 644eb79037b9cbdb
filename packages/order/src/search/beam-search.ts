import { hashPair, PairMap } from '@noisy-channel/core';
import { FREE, type Bag } from '../bag.js';
import type { Feature } from '../scorer.js';
import { futureCost, type FutureCost } from './future-cost.js';
import { NONE, Ranking } from './ranking.js';
import { Extensions, Stack } from './stack.js';
import { FIRST_NODE, Trail } from './trail.js';

export interface BeamOptions {
  beam: number;
  /** Whether the trail keeps the orders that were merged into better ones. */
  alternatives: boolean;
  /** Once it is true, the search finishes with a beam of one. */
  shouldStop?: () => boolean;
}

/**
 * How far an extension may fall behind the best and stay in the beam, for weights that sum to one.
 * At this distance, next to no best order is lost.
 */
function marginOf(beam: number): number {
  return 2 + 2 * Math.log(beam);
}

/** 1 if `first` is less than `second`, and else 0. */
function isBelow(first: number, second: number): number {
  return (first - second) >>> 31;
}

/** Builds orders from left to right, keeping the best few of each length. It reuses its memory. */
export class BeamSearch {
  private current: Stack;
  private next: Stack;
  private readonly extensions: Extensions = new Extensions();
  private readonly ranking: Ranking = new Ranking();
  private readonly merged: PairMap = new PairMap();
  private readonly trail: Trail = new Trail();
  /** The indices of the features that rank the extensions. */
  private readonly previewed: number[];
  private bag!: Bag;
  private future!: FutureCost;

  /** The features' scorers must have begun the bag, which is not empty, before each search. */
  constructor(private readonly features: readonly Feature[]) {
    this.current = new Stack(features.length);
    this.next = new Stack(features.length);
    const all = [...features.keys()];
    const quick = all.filter((index) => !features[index].scorer.isSlow);
    this.previewed = quick.length > 0 ? quick : all;
  }

  /** The trail is good until the next search. */
  search(bag: Bag, { beam, alternatives, shouldStop }: BeamOptions): Trail {
    this.start(bag, beam);
    const weight = this.features.reduce((sum, feature) => sum + feature.weight, 0);
    const margin = alternatives ? Infinity : weight * marginOf(beam);
    for (let length = 0; length < bag.size; length++) {
      this.extend();
      this.ranking.reset(this.extensions.totals, this.extensions.size, margin);
      this.select(shouldStop?.() ? 1 : beam, alternatives);
      const { current, next } = this;
      this.current = next;
      this.next = current;
    }
    this.finish();
    return this.trail;
  }

  private start(bag: Bag, beam: number): void {
    const { current, features, trail } = this;
    this.bag = bag;
    this.future = futureCost(bag, features);
    for (const stack of [current, this.next]) stack.reserve(beam, bag.starts.length);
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
    features.forEach(({ scorer }, index) => (current.frontiers[index].states[0] = scorer.start));
  }

  private prepare(): void {
    const { frontiers, size } = this.current;
    for (let index = 0; index < frontiers.length; index++) {
      frontiers[index].count = size;
      this.features[index].scorer.prepare?.(frontiers[index]);
    }
  }

  private extend(): void {
    this.prepare();
    this.listExtensions();
    for (const index of this.previewed) {
      const { scorer, weight } = this.features[index];
      scorer.preview(this.current.frontiers[index], this.extensions, weight);
    }
  }

  private listExtensions(): void {
    const { size: count, unused, unusedCounts, forced, scores, futures } = this.current;
    const { entries, totals, parents, places } = this.extensions;
    const { entryAt, starts } = this.bag;
    const { entering } = this.future;
    let size = 0;
    for (let parent = 0; parent < count; parent++) {
      const outlook = scores[parent] + futures[parent];
      const isFree = forced[parent] === FREE;
      const choices = isFree ? unused : forced;
      const first = isFree ? parent * starts.length : parent;
      const end = first + (isFree ? unusedCounts[parent] : 1);
      for (let at = first, previous = FREE; at < end; at++) {
        const place = choices[at];
        places[size] = place;
        entries[size] = entryAt[place];
        parents[size] = parent;
        totals[size] = outlook - entering[place];
        // A further copy is written over. No branch: the processor would often guess it wrong.
        size += isBelow(previous, place);
        previous = place;
      }
    }
    this.extensions.size = size;
  }

  private select(beam: number, alternatives: boolean): void {
    const { current, next, features, ranking, merged } = this;
    const { parents, places, entries } = this.extensions;
    merged.clear();
    next.size = 0;
    while (next.size < beam) {
      const extension = ranking.take();
      if (extension === NONE) break;
      const parent = parents[extension];
      const place = places[extension];
      const entry = entries[extension];
      let context = 0;
      for (let index = 0; index < features.length; index++) {
        const state = current.frontiers[index].states[parent];
        context = hashPair(context, features[index].scorer.contextAfter(state, entry));
      }
      const low = (current.coverage[2 * parent] + hashPair(place, 1)) | 0;
      const high = (current.coverage[2 * parent + 1] + hashPair(2, place)) | 0;
      const child = merged.getOrAdd(low, high ^ context, next.size);
      if (child === next.size) {
        next.coverage[2 * child] = low;
        next.coverage[2 * child + 1] = high;
        this.addChild(parent, place, entry);
        if (alternatives) next.surprises[child] = next.scores[child] - this.previewOf(extension);
      } else if (alternatives) this.addAlternative(extension, child);
    }
  }

  private addChild(parent: number, place: number, entry: number): void {
    const { current, next, features, trail, future } = this;
    const child = next.size++;
    let gain = 0;
    for (let index = 0; index < features.length; index++) {
      const { scorer, weight } = features[index];
      gain += weight * scorer.step(current.frontiers[index].states[parent], entry);
      next.frontiers[index].states[child] = scorer.next;
    }
    next.scores[child] = current.scores[parent] + gain;
    next.futures[child] = current.futures[parent] - future.entering[place] - future.leaving[place];
    next.forced[child] = this.bag.followerOf[place];
    next.nodes[child] = trail.extend(current.nodes[parent], entry, gain);
    this.copyUnused(parent, child, place);
  }

  /** All but one copy of `place`; a place within a phrase is not among them. */
  private copyUnused(parent: number, child: number, place: number): void {
    const { unused: from, unusedCounts, forced } = this.current;
    const to = this.next.unused;
    const width = this.bag.starts.length;
    const isFree = forced[parent] === FREE;
    const count = (this.next.unusedCounts[child] = unusedCounts[parent] - (isFree ? 1 : 0));
    const lastKept = isFree ? place - 1 : this.bag.size;
    const shift = (child - parent) * width;
    for (let at = parent * width, end = at + count; at < end; at++) {
      to[at + shift] = from[at + isBelow(lastKept, from[at])];
    }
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
    const { current, features, trail } = this;
    this.prepare();
    for (let last = 0; last < current.size; last++) {
      let gain = 0;
      for (let index = 0; index < features.length; index++) {
        const { scorer, weight } = features[index];
        gain += weight * scorer.finish(current.frontiers[index].states[last]);
      }
      trail.end(current.nodes[last], gain, current.scores[last] + gain);
    }
  }
}
