import { IntList, PairMap, withRoom } from '@noisy-channel/core';
import type { LanguageModel } from '@noisy-channel/lm';
import { SILENCE } from '../model/phones.js';
import type { Network } from './network.js';

/** Enough for one utterance of a large vocabulary. */
const FEW_CELLS = 2 ** 23;

// A table's cells: a hash mask, a back-off weight, a score for each first phone, then the hashed slots.
const MASK = 0;
const BACKOFF = 1;
const FIRST_PHONES = 2;
const EMPTY = 0;

/**
 * The best bigram probability among the words that lie ahead of a node. A history's table holds
 * only the slots where one of its own bigrams beats backing off, so it takes time in proportion
 * to those and not to the lexicon (Nolden et al. 2011).
 */
export class LookAhead {
  private readonly tables: PairMap = new PairMap();
  /** Two views of the same cells. */
  private keys: Int32Array = new Int32Array(1024);
  private scores: Float32Array = new Float32Array(this.keys.buffer);
  private used: number = 0;
  private readonly unigrams: Float32Array;
  private readonly firstHashed: number;
  /** While a table is made: the slots that were raised, and their scores. */
  private readonly raised: IntList = new IntList();
  private readonly best: Float32Array;

  /** @param maxCells The tables are dropped between utterances once they hold this many numbers. */
  constructor(
    private readonly network: Network,
    private readonly lm: LanguageModel,
    private readonly maxCells: number = FEW_CELLS,
  ) {
    this.unigrams = network.unigrams;
    this.firstHashed = FIRST_PHONES + network.phoneCount;
    this.best = new Float32Array(network.unigrams.length).fill(-Infinity);
  }

  /** Call it only while no search holds a table. */
  trim(): void {
    if (this.used < this.maxCells) return;
    this.tables.clear();
    this.keys.fill(EMPTY, 0, this.used);
    this.used = 0;
  }

  tableOf(state: number): number {
    const history = this.lm.shorten(state, 1);
    const table = this.tables.get(history, 0);
    return table >= 0 ? table : this.tables.getOrAdd(history, 0, this.makeTable(history));
  }

  /** The natural log probability of the best word that starts with a phone; for silence, of any. */
  ofFirstPhone(table: number, phone: number): number {
    return this.scores[table + FIRST_PHONES + phone];
  }

  ofSlot(table: number, slot: number): number {
    const { keys, scores } = this;
    const mask = keys[table + MASK];
    const first = table + this.firstHashed;
    for (let at = hash(slot) & mask; ; at = (at + 2) & mask) {
      const key = keys[first + at];
      if (key === slot) return scores[first + at + 1];
      if (key === EMPTY) return scores[table + BACKOFF] + this.unigrams[slot];
    }
  }

  private makeTable(history: number): number {
    const { lm, network, raised } = this;
    const { first, items } = network.entriesOfWord;
    const backoff = history === lm.emptyState ? 0 : Math.LN10 * lm.backoffWeight(history);
    raised.length = 0;
    if (history !== lm.emptyState) {
      lm.forEachNgram(history, (word, logProbability) => {
        // The unknown word may stand for most of the lexicon, at a share that context hardly moves.
        if (word === lm.unknownWord) return;
        for (let at = first[word]; at < first[word + 1]; at++) {
          const score = Math.LN10 * logProbability + network.logProbabilities[items[at]];
          this.raise(network.phoneCount + items[at], Math.fround(score), backoff);
        }
      });
    }
    return this.store(backoff);
  }

  private raise(slot: number, score: number, backoff: number): void {
    const { best } = this;
    if (score <= best[slot] || score <= backoff + this.unigrams[slot]) return;
    if (best[slot] === -Infinity) this.raised.push(slot);
    best[slot] = score;
    const { first, items } = this.network.slotParents;
    for (let at = first[slot]; at < first[slot + 1]; at++) this.raise(items[at], score, backoff);
  }

  private store(backoff: number): number {
    const { raised, best, unigrams, used: table } = this;
    const first = table + this.firstHashed;
    const cells = 2 * 2 ** Math.ceil(Math.log2(2 * raised.length + 1));
    this.used = first + cells;
    const keys = (this.keys = withRoom(this.keys, this.used));
    const scores = (this.scores = new Float32Array(keys.buffer));
    const mask = (keys[table + MASK] = cells - 2);
    scores[table + BACKOFF] = backoff;
    let bestOfAll = -Infinity;
    for (let phone = SILENCE + 1; phone < this.network.phoneCount; phone++) {
      const score = Math.max(best[phone], backoff + unigrams[phone]);
      scores[table + FIRST_PHONES + phone] = score;
      bestOfAll = Math.max(bestOfAll, score);
    }
    scores[table + FIRST_PHONES + SILENCE] = bestOfAll;
    for (const slot of raised.values.subarray(0, raised.length)) {
      let at = hash(slot) & mask;
      while (keys[first + at] !== EMPTY) at = (at + 2) & mask;
      keys[first + at] = slot;
      scores[first + at + 1] = best[slot];
      best[slot] = -Infinity;
    }
    return table;
  }
}

function hash(slot: number): number {
  return Math.imul(slot, 0x9e3779b1) >>> 8;
}
