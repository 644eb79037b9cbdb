import { hashPair, withRoom } from '@noisy-channel/core';
import type { LanguageModel } from '@noisy-channel/lm';

/** 80 kB, which stays in a core's own cache. Eight times as much hits little more often. */
const SLOT_BITS = 12;
const STATE = 0;
const WORD = 1;
/** The next state, or while the slot waits for the model, the complement of its query's number. */
const NEXT = 2;
const SLOT = 3;

/**
 * Scores batches of words through a small cache. Search asks most questions several times, since
 * options share their first words and hypotheses their states, and the model hears each once.
 */
export class WordScorer {
  private readonly slots: Int32Array = new Int32Array(SLOT << SLOT_BITS).fill(-1);
  private readonly slotScores: Float64Array = new Float64Array(1 << SLOT_BITS);
  /** The places in the batch that wait for the model. */
  private waiting: Int32Array = new Int32Array(0);
  private queryStates: Int32Array = new Int32Array(0);
  private queryWords: Int32Array = new Int32Array(0);
  private querySlots: Int32Array = new Int32Array(0);
  private queryScores: Float64Array = new Float64Array(0);

  constructor(private readonly model: LanguageModel) {}

  /** As the model's own `scoreAll`. */
  scoreAll(states: Int32Array, words: Int32Array, count: number, scores: Float64Array): void {
    if (count > this.queryStates.length) this.grow(count);
    const { slots, slotScores, waiting, queryStates, queryWords, querySlots, queryScores } = this;
    let waitingEnd = 0;
    let queries = 0;
    for (let place = 0; place < count; place++) {
      const slot = hashPair(states[place], words[place]) >>> (32 - SLOT_BITS);
      const at = SLOT * slot;
      if (slots[at + STATE] !== states[place] || slots[at + WORD] !== words[place]) {
        slots[at + STATE] = queryStates[queries] = states[place];
        slots[at + WORD] = queryWords[queries] = words[place];
        slots[at + NEXT] = ~queries;
        querySlots[queries++] = slot;
      }
      const next = slots[at + NEXT];
      states[place] = next;
      scores[place] = slotScores[slot];
      waiting[waitingEnd] = place;
      waitingEnd += next >>> 31;
    }
    this.model.scoreAll(queryStates, queryWords, queries, queryScores);
    // Where two queries share a slot, its key is the later one's, and so is its value.
    for (let query = 0; query < queries; query++) {
      slots[SLOT * querySlots[query] + NEXT] = queryStates[query];
      slotScores[querySlots[query]] = queryScores[query];
    }
    for (let at = 0; at < waitingEnd; at++) {
      const query = ~states[waiting[at]];
      states[waiting[at]] = queryStates[query];
      scores[waiting[at]] = queryScores[query];
    }
  }

  private grow(count: number): void {
    this.waiting = withRoom(this.waiting, count);
    this.queryStates = withRoom(this.queryStates, count);
    this.queryWords = withRoom(this.queryWords, count);
    this.querySlots = withRoom(this.querySlots, count);
    this.queryScores = withRoom(this.queryScores, count);
  }
}
