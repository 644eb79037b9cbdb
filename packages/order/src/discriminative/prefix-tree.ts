import { FloatList, IntList, PairMap } from '@noisy-channel/core';
import { Vocabulary } from '@noisy-channel/corpus';
import { arrayOf, messageOf, partOf, type ModelPart } from '@noisy-channel/schema';
import { DiscriminativeInfo } from '@noisy-channel/schema/order/v1/order';
import type { Bag } from '../bag.js';
import { Arena, kernel, type Matrix } from './kernel.js';
import { networkAt, restScale, type Network, type Sizes } from './network.js';
import { BOUNDARY_FEATURE, featuresOf } from './word-features.js';

/** The prefix without words. */
export const EMPTY = 0;
const NOT_RUN = -1;

/** One of the network's two contests, for the prefixes that it has run on. */
export class Contest {
  /** For each prefix: the address of its query, and the log of the sum of its rivals' shares. */
  readonly queries: IntList = new IntList();
  readonly logTotals: FloatList = new FloatList();
  /** A row for each entry, and one for the boundary. */
  keys!: Matrix;
}

/**
 * The network's view of the prefixes that a search has made of one bag. A prefix costs nothing
 * until it is extended, and those that are extended together go through the network together.
 */
export class PrefixTree {
  readonly sentence: Contest = new Contest();
  readonly rest: Contest = new Contest();
  /** Each prefix's last entry. The boundary comes after the bag's entries. */
  readonly lastEntries: IntList = new IntList();
  /** How many copies of each entry the bag has, and 1 for the boundary. */
  counts: Int32Array = new Int32Array(0);
  private readonly parents: IntList = new IntList();
  private readonly children: PairMap = new PairMap();
  /** For each prefix, the address of the sum of `rest` over the words that it lacks. */
  private readonly restSums: IntList = new IntList();
  private readonly sizes: Sizes;
  private readonly weights: Float32Array;
  private readonly features: Vocabulary;
  private readonly classOf: Int32Array | undefined;
  private bag: Bag | undefined;
  private arena!: Arena;
  private network!: Network;
  private inputs!: Matrix;
  private restParts!: Matrix;
  private unplaced: Int32Array = new Int32Array(0);
  private logits: Float64Array = new Float64Array(0);

  constructor(part: ModelPart) {
    this.sizes = messageOf(part, DiscriminativeInfo);
    this.weights = arrayOf(part, 'weights', Float32Array);
    this.features = Vocabulary.fromPart(partOf(part, 'features'));
    if ('classOf' in part.arrays) this.classOf = arrayOf(part, 'classOf', Int32Array);
  }

  begin(bag: Bag): void {
    if (bag === this.bag) return;
    this.bag = bag;
    // Other models share the kernel's memory, and copying the layers in costs next to nothing.
    const arena = (this.arena = new Arena());
    const layers = arena.holding(this.weights.subarray(0, networkAt(0, this.sizes).size));
    const network = (this.network = networkAt(layers.address, this.sizes));
    const embeddings = this.embed(bag);
    this.inputs = network.input.apply(embeddings, arena);
    this.restParts = network.rest.apply(embeddings, arena);
    this.rest.keys = network.restKey.apply(embeddings, arena);
    this.sentence.keys = network.sentenceKey.apply(embeddings, arena);
    this.counts = Int32Array.from([...bag.entries.map(({ count }) => count), 1]);
    this.unplaced = this.counts.slice();
    this.logits = new Float64Array(this.counts.length);
    this.children.clear();
    for (const list of [this.parents, this.lastEntries, this.restSums]) list.length = 0;
    for (const { queries, logTotals } of [this.sentence, this.rest])
      queries.length = logTotals.length = 0;
    this.extend(-1, bag.entries.length);
  }

  /** The prefix that is `parent` and then `entry`. */
  extend(parent: number, entry: number): number {
    const prefix = this.children.getOrAdd(parent, entry, this.parents.length);
    if (prefix < this.parents.length) return prefix;
    this.parents.push(parent);
    this.lastEntries.push(entry);
    this.restSums.push(NOT_RUN);
    for (const { queries, logTotals } of [this.sentence, this.rest]) {
      queries.push(NOT_RUN);
      logTotals.push(0);
    }
    return prefix;
  }

  hasRun(prefix: number): boolean {
    return this.restSums.values[prefix] !== NOT_RUN;
  }

  /** How many copies of an entry a prefix lacks. */
  countUnplaced(prefix: number, entry: number): number {
    const [parents, lastEntries] = [this.parents.values, this.lastEntries.values];
    let count = this.counts[entry];
    if (count === 1) return 1;
    for (let at = prefix; at !== EMPTY; at = parents[at]) if (lastEntries[at] === entry) count--;
    return count;
  }

  /** Runs the network on prefixes whose parents it has run on. */
  run(prefixes: Int32Array): void {
    const { arena, network } = this;
    const { stateSize, contextSize } = this.sizes;
    const rows = prefixes.length;
    const states = arena.zeros(rows, stateSize);
    const contexts = arena.zeros(rows, contextSize);
    const sums = arena.zeros(rows, contextSize);
    const kept = arena.top;
    const previous = arena.zeros(rows, stateSize);
    const gates = arena.zeros(rows, 3 * stateSize);
    prefixes.forEach((prefix, row) => {
      gates.addToRow(row, this.inputs.row(this.lastEntries.values[prefix]));
      if (prefix !== EMPTY)
        previous.addToRow(row, this.sentence.queries.values[this.parents.values[prefix]]);
      this.sumRest(prefix, sums, row);
      contexts.addToRow(row, sums.row(row), restScale(this.findUnplaced(prefix)));
    });
    const recurrent = network.recurrent.apply(previous, arena);
    kernel.gate(
      gates.address,
      recurrent.address,
      previous.address,
      states.address,
      rows,
      stateSize,
    );
    network.context.addTo(contexts, states);
    kernel.rectify(contexts.address, contexts.size);
    arena.top = kept;
    prefixes.forEach((prefix, row) => {
      this.findUnplaced(prefix);
      this.restSums.values[prefix] = sums.row(row);
      this.hold(this.sentence, prefix, states.row(row), this.counts);
      this.hold(this.rest, prefix, contexts.row(row), this.unplaced);
    });
  }

  private embed({ entries }: Bag): Matrix {
    const { weights, network } = this;
    const size = this.sizes.embeddingSize;
    const lists = entries.map(({ text, taggedToken }) =>
      featuresOf(this.features, text, this.classOf?.[taggedToken]),
    );
    const embeddings = this.arena.zeros(entries.length + 1, size);
    const { values } = embeddings;
    [...lists, [BOUNDARY_FEATURE]].forEach((features, row) => {
      for (const feature of features) {
        const first = network.size + feature * size;
        for (let at = 0; at < size; at++) values[row * size + at] += weights[first + at];
      }
    });
    return embeddings;
  }

  private sumRest(prefix: number, sums: Matrix, row: number): void {
    const { restParts, counts } = this;
    if (prefix === EMPTY) {
      for (let entry = 0; entry < counts.length - 1; entry++) {
        sums.addToRow(row, restParts.row(entry), counts[entry]);
      }
      return;
    }
    sums.addToRow(row, this.restSums.values[this.parents.values[prefix]]);
    sums.addToRow(row, restParts.row(this.lastEntries.values[prefix]), -1);
  }

  /** Fills `unplaced` with the copies of each entry that the prefix lacks, and gives their sum. */
  private findUnplaced(prefix: number): number {
    const { unplaced, counts } = this;
    const [parents, lastEntries] = [this.parents.values, this.lastEntries.values];
    let words = -1;
    for (let entry = 0; entry < counts.length; entry++) words += unplaced[entry] = counts[entry];
    unplaced[counts.length - 1] = 0;
    for (let at = prefix; at !== EMPTY; at = parents[at], words--) unplaced[lastEntries[at]]--;
    return words;
  }

  private hold(contest: Contest, prefix: number, query: number, rivals: Int32Array): void {
    const { logits } = this;
    let best = -Infinity;
    for (let entry = 0; entry < rivals.length; entry++) {
      if (rivals[entry] === 0) continue;
      logits[entry] = contest.keys.dotRow(entry, query);
      if (logits[entry] > best) best = logits[entry];
    }
    let total = 0;
    for (let entry = 0; entry < rivals.length; entry++) {
      if (rivals[entry] > 0) total += rivals[entry] * Math.exp(logits[entry] - best);
    }
    contest.queries.values[prefix] = query;
    contest.logTotals.values[prefix] = best + Math.log(total);
  }
}
