import { IntList, PairMap } from '@noisy-channel/core';
import type { ModelPart } from '@noisy-channel/schema';
import type { Bag } from '../bag.js';
import { BagNetwork } from './bag-network.js';
import { kernel, type Matrix } from './kernel.js';
import { restScale } from './network.js';

/** The prefix without words. */
export const EMPTY = 0;
const NOT_RUN = -1;
const RUNNING = -2;

/** The log of no copies, as near as sums can bear. */
const ABSENT = -1e4;

function logCopies(count: number): number {
  return count === 1 ? 0 : count === 0 ? ABSENT : Math.log(count);
}

/**
 * The network's view of the prefixes that a search has made of one bag. A prefix costs nothing
 * until it is extended, and those that are extended together go through the network together.
 */
export class PrefixTree {
  /**
   * For each contest and prefix, where in the kernel's floats its log probabilities start: one for
   * each entry, and then the boundary's.
   */
  readonly sentenceRows: IntList = new IntList();
  readonly restRows: IntList = new IntList();
  readonly lastEntries: IntList = new IntList();
  /** The column of the boundary. */
  boundary: number = 0;
  private readonly parents: IntList = new IntList();
  private readonly children: PairMap = new PairMap();
  /** For each prefix, the addresses of its state and of the sum of `rest` over the words it lacks. */
  private readonly states: IntList = new IntList();
  private readonly restSums: IntList = new IntList();
  private readonly view: BagNetwork;
  private bag: Bag | undefined;
  /** The copies of each entry, and the logs of those with the boundary's. */
  private counts: Int32Array = new Int32Array(0);
  private logCounts!: Matrix;
  private unplaced: Int32Array = new Int32Array(0);

  constructor(part: ModelPart) {
    this.view = new BagNetwork(part);
  }

  begin(bag: Bag): void {
    if (bag === this.bag) return;
    this.bag = bag;
    const { view } = this;
    view.begin(bag);
    this.boundary = bag.entries.length;
    this.counts = Int32Array.from(bag.entries, ({ count }) => count);
    this.unplaced = this.counts.slice();
    this.logCounts = view.arena.reserve(1, view.restKeys.columns);
    this.logCounts.values.fill(ABSENT).set([...this.counts, 1].map(logCopies));
    this.children.clear();
    this.parents.length = this.lastEntries.length = this.states.length = 0;
    this.restSums.length = this.sentenceRows.length = this.restRows.length = 0;
    this.extend(-1, this.boundary);
  }

  /** The prefix that is `parent` and then `entry`. */
  extend(parent: number, entry: number): number {
    const prefix = this.children.getOrAdd(parent, entry, this.parents.length);
    if (prefix < this.parents.length) return prefix;
    this.parents.push(parent);
    this.lastEntries.push(entry);
    this.states.push(NOT_RUN);
    this.restSums.push(NOT_RUN);
    this.sentenceRows.push(NOT_RUN);
    this.restRows.push(NOT_RUN);
    return prefix;
  }

  hasRun(prefix: number): boolean {
    return this.states.values[prefix] !== NOT_RUN;
  }

  /** Runs the network on those prefixes that are new to it. It must have run on their parents. */
  run(prefixes: Int32Array): void {
    const fresh: number[] = [];
    for (const prefix of prefixes) {
      if (this.hasRun(prefix)) continue;
      this.states.values[prefix] = RUNNING;
      fresh.push(prefix);
    }
    if (fresh.length > 0) this.runTogether(fresh);
  }

  private runTogether(prefixes: readonly number[]): void {
    const { arena, network, sizes, sentenceKeys, restKeys } = this.view;
    const rows = prefixes.length;
    const states = arena.reserve(rows, sizes.stateSize);
    const sums = arena.reserve(rows, sizes.contextSize);
    const sentenceScores = arena.reserve(rows, restKeys.columns);
    const restScores = arena.reserve(rows, restKeys.columns);
    const kept = arena.top;
    this.read(prefixes, states);
    const contexts = arena.reserve(rows, sizes.contextSize);
    prefixes.forEach((prefix, row) => {
      this.sumRest(prefix, sums, row);
      contexts.setRow(
        row,
        sums.row(row),
        restScale(this.listRivals(prefix, restScores.row(row) / 4)),
      );
      contexts.addToRow(row, network.context.biases.address);
      sentenceScores.setRow(row, this.logCounts.address);
      this.states.values[prefix] = states.row(row);
      this.restSums.values[prefix] = sums.row(row);
      this.sentenceRows.values[prefix] = sentenceScores.row(row) / 4;
      this.restRows.values[prefix] = restScores.row(row) / 4;
    });
    contexts.addProduct(states, network.context.weights);
    kernel.rectify(contexts.address, contexts.size);
    sentenceScores.addProduct(states, sentenceKeys);
    restScores.addProduct(contexts, restKeys);
    kernel.logSoftmax(sentenceScores.address, rows, restKeys.columns);
    kernel.logSoftmax(restScores.address, rows, restKeys.columns);
    arena.top = kept;
  }

  /** Takes each prefix's last word into its parent's state. */
  private read(prefixes: readonly number[], states: Matrix): void {
    const { arena, network, inputs } = this.view;
    const { rows, columns } = states;
    const previous =
      prefixes[0] === EMPTY ? arena.zeros(rows, columns) : arena.reserve(rows, columns);
    const gates = arena.reserve(rows, inputs.columns);
    prefixes.forEach((prefix, row) => {
      gates.setRow(row, inputs.row(this.lastEntries.values[prefix]));
      if (prefix !== EMPTY) previous.setRow(row, this.states.values[this.parents.values[prefix]]);
    });
    const recurrent = network.recurrent.apply(previous, arena);
    kernel.gate(gates.address, recurrent.address, previous.address, states.address, rows, columns);
  }

  private sumRest(prefix: number, sums: Matrix, row: number): void {
    const { restParts } = this.view;
    if (prefix === EMPTY) {
      sums.slice(row, 1).values.fill(0);
      this.counts.forEach((count, entry) => {
        sums.addToRow(row, restParts.row(entry), count);
      });
      return;
    }
    sums.setRow(row, this.restSums.values[this.parents.values[prefix]]);
    sums.addToRow(row, restParts.row(this.lastEntries.values[prefix]), -1);
  }

  /** Writes the log of how many copies of each entry the prefix lacks, and gives their sum. */
  private listRivals(prefix: number, first: number): number {
    const { unplaced, counts } = this;
    const { floats } = this.view.arena;
    const [parents, lastEntries] = [this.parents.values, this.lastEntries.values];
    for (let entry = 0; entry < counts.length; entry++) unplaced[entry] = counts[entry];
    for (let at = prefix; at !== EMPTY; at = parents[at]) unplaced[lastEntries[at]]--;
    let words = 0;
    for (let column = 0; column < this.logCounts.columns; column++) {
      const copies = column < counts.length ? unplaced[column] : 0;
      floats[first + column] = logCopies(copies);
      words += copies;
    }
    return words;
  }

  /** The floats that the rows are in. Running the network may replace the array. */
  get floats(): Float32Array {
    return this.view.arena.floats;
  }
}
