import { IntList } from '@noisy-channel/core';
import type { ModelLevel } from '../tables/section.js';
import * as layout from './fast-layout.js';

const { BACKOFF, BLOCK_BITS, BLOCK_SIZE, ENTRY_SIZE, LIST, MASK, MAX_OFFSET, NEXT } = layout;
const { OFFSET_BITS, PROBABILITY, STATE_SIZE } = layout;

/** How one level of one section connects to the model's states. */
export interface LevelLinks {
  /** For each context, the state of its longest suffix that is one, itself included. */
  states: Int32Array;
  /** The same for each entry. */
  next: Int32Array;
}

/** Writes the states of one context length and their lists, a section at a time. */
export class LevelPacker {
  /** The back-off states of the blocks whose bases are negative, which count from its start. */
  readonly overflow: IntList = new IntList();
  private readonly block: Int32Array = new Int32Array(BLOCK_SIZE);
  private blockFits: boolean = true;

  constructor(
    public state: number,
    public entry: number,
    private readonly backoffBases: Int32Array,
  ) {}

  /** Fills `records` and `lists`, and returns {@link LevelLinks.states}. */
  pack(
    level: ModelLevel,
    next: Int32Array,
    parentStates: Int32Array,
    records: Int32Array,
    lists: Int32Array,
  ): Int32Array {
    const { parents, starts, words, logProbabilities, backoffs } = level;
    const [recordFloats, listFloats] = [records, lists].map(layout.floatsOf);
    const states = new Int32Array(parents.length);
    for (let context = 0, record = 0, listed = 0; context < parents.length; context++) {
      const backoffState = parentStates[parents[context]];
      states[context] = backoffState;
      if (Number.isNaN(backoffs[context])) continue;
      const [from, to] = [starts[context], starts[context + 1]];
      let length = 0;
      let last = 0;
      for (let entry = from; entry < to; entry++) {
        if (Number.isNaN(logProbabilities[entry])) continue;
        length++;
        last = entry;
      }
      if (length === 1) {
        recordFloats[record + PROBABILITY] = logProbabilities[last];
        records[record + NEXT] = next[last];
      } else {
        let mask = 0;
        for (let entry = from; entry < to; entry++) {
          if (Number.isNaN(logProbabilities[entry])) continue;
          mask |= 1 << words[entry];
          lists[listed] = words[entry];
          listFloats[listed + PROBABILITY] = logProbabilities[entry];
          lists[listed + NEXT] = next[entry];
          listed += ENTRY_SIZE;
        }
        records[record + MASK] = mask;
        records[record + LIST] = length === 0 ? ~0 : ~this.entry;
        this.entry += length;
      }
      states[context] = this.state;
      const head = length === 1 ? words[last] : length;
      records[record] = (head << OFFSET_BITS) | this.addState(backoffState);
      recordFloats[record + BACKOFF] = backoffs[context];
      record += STATE_SIZE;
    }
    return states;
  }

  /** Fills `records` with states that have no n-grams, to the end of the block. */
  pad(records: Int32Array): void {
    for (let record = 0; record < records.length; record += STATE_SIZE) {
      records[record] = this.addState(this.block[0]);
      records[record + LIST] = ~0;
    }
  }

  /** Returns the offset of the new state's back-off state. */
  private addState(backoffState: number): number {
    const { block } = this;
    const place = this.state++ & (BLOCK_SIZE - 1);
    block[place] = backoffState;
    const offset = backoffState - block[0];
    if (offset < 0 || offset > MAX_OFFSET) this.blockFits = false;
    if (place === BLOCK_SIZE - 1) this.closeBlock();
    return offset & MAX_OFFSET;
  }

  private closeBlock(): void {
    const { block, blockFits, overflow } = this;
    this.backoffBases[(this.state - 1) >> BLOCK_BITS] = blockFits ? block[0] : ~overflow.length;
    if (!blockFits) for (const state of block) overflow.push(state);
    this.blockFits = true;
  }
}
