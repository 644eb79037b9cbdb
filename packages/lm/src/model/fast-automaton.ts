import { withRoom } from '@noisy-channel/core';
import { arrayOf, messageOf, type ModelPart } from '@noisy-channel/schema';
import { FastAutomatonInfo } from '@noisy-channel/schema/lm/v1/language_model';
import { EMPTY_STATE, type Automaton, type NgramVisitor } from './automaton.js';
import * as layout from './fast-layout.js';

// V8 folds a module's own constants into the code, but loads imported ones at every use.
const { BACKOFF, BLOCK_BITS, BLOCK_SIZE, ENTRY_SIZE, LIST, MASK, MAX_OFFSET, NEXT } = layout;
const { OFFSET_BITS, PROBABILITY, STATE_SIZE } = layout;

/** In a list this short, the first guess is a step or two from the word. */
const SHORT_LIST = 16;
/** A list needs one more correction for each factor of this many bits in its length. */
const DOUBT_BITS = 5;

/** The default form of a model: exact, and laid out for few cache misses. */
export class FastAutomaton implements Automaton {
  logProbability: number = NaN;
  nextState: number = EMPTY_STATE;
  matchedState: number = EMPTY_STATE;
  readonly firstStates: readonly number[];
  /** Gives early loads an effect, without which they would be optimised away. */
  fetched: number = 0;
  private readonly states: Int32Array;
  private readonly stateFloats: Float32Array;
  private readonly entries: Int32Array;
  private readonly entryFloats: Float32Array;
  private readonly backoffBases: Int32Array;
  private readonly backoffOverflow: Int32Array;
  private readonly perWord: number;
  /** For `stepAll`: the steps that have a state to visit, and those that have a list to search. */
  private open: Int32Array = new Int32Array(0);
  private openCount: number = 0;
  private searching: Int32Array = new Int32Array(0);
  private guesses: Int32Array = new Int32Array(0);

  constructor(
    part: ModelPart,
    private readonly wordCount: number,
  ) {
    this.firstStates = messageOf(part, FastAutomatonInfo).firstStates;
    this.states = arrayOf(part, 'states', Int32Array);
    this.stateFloats = layout.floatsOf(this.states);
    this.entries = arrayOf(part, 'entries', Int32Array);
    this.entryFloats = layout.floatsOf(this.entries);
    this.backoffBases = arrayOf(part, 'backoffBases', Int32Array);
    this.backoffOverflow = arrayOf(part, 'backoffOverflow', Int32Array);
    this.perWord = 1 / wordCount;
  }

  step(state: number, word: number): void {
    const { states, stateFloats } = this;
    let backoff = 0;
    let entry = word * ENTRY_SIZE;
    for (; state > 0; state = this.backoffState(state)) {
      const at = state * STATE_SIZE;
      const head = states[at] >>> OFFSET_BITS;
      const link = states[at + LIST];
      if (link >= 0) {
        if (head === word) {
          this.logProbability = backoff + stateFloats[at + PROBABILITY];
          this.nextState = link;
          this.matchedState = state;
          return;
        }
      } else if ((states[at + MASK] & (1 << word)) !== 0) {
        const found = this.search(
          ~link + ((word * this.perWord * head) | 0),
          head,
          ~link,
          head,
          word,
        );
        if (found >= 0) {
          entry = found;
          break;
        }
      }
      backoff += stateFloats[at + BACKOFF];
    }
    this.logProbability = backoff + this.entryFloats[entry + PROBABILITY];
    this.nextState = this.entries[entry + NEXT];
    this.matchedState = state;
  }

  /** Goes a context at a time. Each kind of load has a short loop, so many are under way at once. */
  stepAll(from: Int32Array, words: Int32Array, count: number, scores: Float64Array): void {
    const open = (this.open = withRoom(this.open, count));
    this.searching = withRoom(this.searching, count);
    this.guesses = withRoom(this.guesses, count);
    for (let lane = 0; lane < count; lane++) {
      open[lane] = lane;
      scores[lane] = 0;
    }
    for (this.openCount = count; this.openCount > 0;) {
      const searches = this.visitStates(from, words, scores);
      this.fetchGuesses(from, words, searches);
      this.searchLists(from, words, searches, scores);
    }
  }

  prefetch(from: Int32Array, words: Int32Array, count: number): void {
    const { states, entries, perWord } = this;
    let fetched = 0;
    for (let index = 0; index < count; index++) {
      const at = from[index] * STATE_SIZE;
      const link = states[at + LIST];
      const guess = ~link + ((words[index] * perWord * (states[at] >>> OFFSET_BITS)) | 0);
      fetched ^= entries[(guess & (link >> 31)) * ENTRY_SIZE];
    }
    this.fetched = fetched & 1;
  }

  backoffWeight(state: number): number {
    return this.stateFloats[state * STATE_SIZE + BACKOFF];
  }

  backoffState(state: number): number {
    const base = this.backoffBases[state >> BLOCK_BITS];
    return base >= 0
      ? base + (this.states[state * STATE_SIZE] & MAX_OFFSET)
      : this.backoffOverflow[~base + (state & (BLOCK_SIZE - 1))];
  }

  ngramCount(state: number): number {
    if (state === EMPTY_STATE) return this.wordCount;
    const at = state * STATE_SIZE;
    return this.states[at + LIST] >= 0 ? 1 : this.states[at] >>> OFFSET_BITS;
  }

  forEachNgram(state: number, visit: NgramVisitor): void {
    const { states, entries, entryFloats } = this;
    const at = state * STATE_SIZE;
    const link = states[at + LIST];
    if (link >= 0) {
      visit(states[at] >>> OFFSET_BITS, this.stateFloats[at + PROBABILITY], link);
      return;
    }
    const end = (~link + this.ngramCount(state)) * ENTRY_SIZE;
    for (let entry = ~link * ENTRY_SIZE; entry < end; entry += ENTRY_SIZE) {
      visit(entries[entry], entryFloats[entry + PROBABILITY], entries[entry + NEXT]);
    }
  }

  /** Settles each open step that needs no list, and returns how many others there are. */
  private visitStates(from: Int32Array, words: Int32Array, scores: Float64Array): number {
    const { states, stateFloats, open, openCount, searching } = this;
    let fetched = 0;
    for (let index = 0; index < openCount; index++)
      fetched ^= states[from[open[index]] * STATE_SIZE];
    this.fetched = fetched & 1;
    this.openCount = 0;
    let searches = 0;
    for (let index = 0; index < openCount; index++) {
      const lane = open[index];
      const at = from[lane] * STATE_SIZE;
      const link = states[at + LIST];
      if (link >= 0 && states[at] >>> OFFSET_BITS === words[lane]) {
        scores[lane] += stateFloats[at + PROBABILITY];
        from[lane] = link;
      } else if (link < 0 && (states[at + MASK] & (1 << words[lane])) !== 0) {
        searching[searches++] = lane;
      } else if (at > 0) {
        this.backOff(lane, from, scores);
      } else {
        this.take(words[lane] * ENTRY_SIZE, lane, from, scores);
      }
    }
    return searches;
  }

  private fetchGuesses(from: Int32Array, words: Int32Array, searches: number): void {
    const { states, entries, searching, guesses, perWord } = this;
    let fetched = 0;
    for (let index = 0; index < searches; index++) {
      const at = from[searching[index]] * STATE_SIZE;
      const guess = (words[searching[index]] * perWord * (states[at] >>> OFFSET_BITS)) | 0;
      guesses[index] = ~states[at + LIST] + guess;
    }
    for (let index = 0; index < searches; index++) fetched ^= entries[guesses[index] * ENTRY_SIZE];
    for (let index = 0; index < searches; index++) {
      const at = from[searching[index]] * STATE_SIZE;
      const length = states[at] >>> OFFSET_BITS;
      guesses[index] = this.correct(
        guesses[index],
        ~states[at + LIST],
        length,
        words[searching[index]],
      );
    }
    for (let index = 0; index < searches; index++) fetched ^= entries[guesses[index] * ENTRY_SIZE];
    this.fetched = fetched & 1;
  }

  private searchLists(
    from: Int32Array,
    words: Int32Array,
    searches: number,
    scores: Float64Array,
  ): void {
    const { states, searching, guesses } = this;
    for (let index = 0; index < searches; index++) {
      const lane = searching[index];
      const at = from[lane] * STATE_SIZE;
      const length = states[at] >>> OFFSET_BITS;
      const entry = this.search(
        guesses[index],
        length >> DOUBT_BITS,
        ~states[at + LIST],
        length,
        words[lane],
      );
      if (entry >= 0) this.take(entry, lane, from, scores);
      else this.backOff(lane, from, scores);
    }
  }

  private take(entry: number, lane: number, from: Int32Array, scores: Float64Array): void {
    scores[lane] += this.entryFloats[entry + PROBABILITY];
    from[lane] = this.entries[entry + NEXT];
  }

  private backOff(lane: number, from: Int32Array, scores: Float64Array): void {
    scores[lane] += this.backoffWeight(from[lane]);
    from[lane] = this.backoffState(from[lane]);
    this.open[this.openCount++] = lane;
  }

  /** Interpolation search from a guess: where in `entries` the word stands, or -1. */
  private search(
    guess: number,
    doubt: number,
    first: number,
    length: number,
    word: number,
  ): number {
    const { entries } = this;
    for (; doubt > SHORT_LIST; doubt >>= DOUBT_BITS)
      guess = this.correct(guess, first, length, word);
    let at = guess * ENTRY_SIZE;
    let found = entries[at];
    if (found < word) {
      while (found < word && ++guess < first + length) found = entries[(at += ENTRY_SIZE)];
    } else {
      while (found > word && --guess >= first) found = entries[(at -= ENTRY_SIZE)];
    }
    return found === word ? at : -1;
  }

  /** A better guess, whose error is about the square root of the last one's. */
  private correct(guess: number, first: number, length: number, word: number): number {
    const error = ((word - this.entries[guess * ENTRY_SIZE]) * length * this.perWord) | 0;
    // Kept within the list by masks, since Math.min and Math.max would branch.
    const beyond = guess + error - (first + length - 1);
    const index = length - 1 + (beyond & (beyond >> 31));
    return first + (index & ~(index >> 31));
  }
}
