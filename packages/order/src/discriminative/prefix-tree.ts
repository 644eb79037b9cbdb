import { IntList, PairMap } from '@noisy-channel/core';
import type { ModelPart } from '@noisy-channel/schema';
import type { Bag } from '../bag.js';
import type { Frontier } from '../scorer.js';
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
  private readonly wordsLeft: IntList = new IntList();
  /**
   * For each prefix, the addresses of its state and, over the words that it lacks, of the sum of
   * `rest` and of the logs of their copies.
   */
  private readonly states: IntList = new IntList();
  private readonly restSums: IntList = new IntList();
  private readonly rivalRows: IntList = new IntList();
  private readonly view: BagNetwork;
  private bag: Bag | undefined;
  /** The copies of each entry, and the logs of those with the boundary's. */
  private counts: Int32Array = new Int32Array(0);
  private logCounts!: Matrix;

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
    this.logCounts = view.arena.reserve(1, view.restKeys.columns);
    this.logCounts.values.fill(ABSENT).set([...this.counts, 1].map(logCopies));
    this.children.clear();
    this.parents.length = this.lastEntries.length = this.states.length = 0;
    this.restSums.length = this.sentenceRows.length = this.restRows.length = 0;
    this.rivalRows.length = this.wordsLeft.length = 0;
    this.extend(-1, this.boundary);
    this.wordsLeft.values[EMPTY] = bag.size;
  }

  /** The prefix that is `parent` and then `entry`. */
  extend(parent: number, entry: number): number {
    const prefix = this.children.getOrAdd(parent, entry, this.parents.length);
    if (prefix < this.parents.length) return prefix;
    this.parents.push(parent);
    this.lastEntries.push(entry);
    this.states.push(NOT_RUN);
    this.wordsLeft.push(this.wordsLeft.values[Math.max(parent, EMPTY)] - 1);
    this.restSums.push(NOT_RUN);
    this.rivalRows.push(NOT_RUN);
    this.sentenceRows.push(NOT_RUN);
    this.restRows.push(NOT_RUN);
    return prefix;
  }

  hasRun(prefix: number): boolean {
    return this.states.values[prefix] !== NOT_RUN;
  }

  /** Runs the network on those prefixes that are new to it. It must have run on their parents. */
  run({ states, count }: Frontier): void {
    const fresh: number[] = [];
    for (let at = 0; at < count; at++) {
      const prefix = states[at];
      if (this.hasRun(prefix)) continue;
      this.states.values[prefix] = RUNNING;
      fresh.push(prefix);
    }
    const parents = this.parents.values;
    if (fresh.length > 0) this.runTogether(fresh.sort((a, b) => parents[a] - parents[b]));
  }

  private runTogether(prefixes: readonly number[]): void {
    const { arena, network, sizes, sentenceKeys, restKeys } = this.view;
    const rows = prefixes.length;
    const states = arena.reserve(rows, sizes.stateSize);
    const sums = arena.reserve(rows, sizes.contextSize);
    const sentenceScores = arena.reserve(rows, restKeys.columns);
    const restScores = arena.reserve(rows, restKeys.columns);
    const rivals = arena.reserve(rows, restKeys.columns);
    const kept = arena.top;
    this.read(prefixes, states);
    const contexts = arena.reserve(rows, sizes.contextSize);
    prefixes.forEach((prefix, row) => {
      this.sumRest(prefix, sums, row);
      this.listRivals(prefix, rivals, row);
      restScores.setRow(row, rivals.row(row));
      contexts.setRow(row, sums.row(row), restScale(this.wordsLeft.values[prefix]));
      contexts.addToRow(row, network.context.biases.address);
      sentenceScores.setRow(row, this.logCounts.address);
      this.states.values[prefix] = states.row(row);
      this.restSums.values[prefix] = sums.row(row);
      this.rivalRows.values[prefix] = rivals.row(row);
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

  /** Takes each prefix's last word into its parent's state. Siblings come together. */
  private read(prefixes: readonly number[], states: Matrix): void {
    const { arena, network, inputs } = this.view;
    const parents = this.parents.values;
    // The costly product is of the parent's state alone, so siblings share a row of it.
    const isEldest = (prefix: number, at: number): boolean =>
      at === 0 || parents[prefix] !== parents[prefixes[at - 1]];
    const eldest = prefixes.filter(isEldest);
    const previous = arena.reserve(eldest.length, states.columns);
    eldest.forEach((prefix, row) => {
      if (prefix === EMPTY) previous.values.fill(0);
      else previous.setRow(row, this.states.values[parents[prefix]]);
    });
    const recurrent = network.recurrent.apply(previous, arena);
    const gates = arena.reserve(1, inputs.columns);
    let family = -1;
    prefixes.forEach((prefix, row) => {
      if (isEldest(prefix, row)) family++;
      gates.setRow(0, inputs.row(this.lastEntries.values[prefix]));
      const [fed, old] = [recurrent.row(family), previous.row(family)];
      kernel.gate(gates.address, fed, old, states.row(row), 1, states.columns);
    });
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

  /** Writes the log of how many copies of each entry the prefix lacks. */
  private listRivals(prefix: number, rivals: Matrix, row: number): void {
    const { floats } = this.view.arena;
    const first = rivals.row(row) / 4;
    if (prefix === EMPTY) {
      rivals.setRow(row, this.logCounts.address);
      floats[first + this.boundary] = ABSENT;
      return;
    }
    rivals.setRow(row, this.rivalRows.values[this.parents.values[prefix]]);
    const cell = first + this.lastEntries.values[prefix];
    floats[cell] = logCopies(floats[cell] === 0 ? 0 : Math.round(Math.exp(floats[cell])) - 1);
  }

  /** The floats that the rows are in. Running the network may replace the array. */
  get floats(): Float32Array {
    return this.view.arena.floats;
  }
}
