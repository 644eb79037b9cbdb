import { FloatList, IntList, withRoom } from '@noisy-channel/core';
import type { Steps } from '@noisy-channel/decode';
import type { LanguageModel } from '@noisy-channel/lm';
import { WordScorer } from './word-scorer.js';

// A phrase is a run of cells, one for each word and a last one without. A cell has its word, and
// the states that the phrase alone has after that word and at its end.
const WORD = 0;
const STATE = 1;
const LAST_STATE = 2;
const CELL = 3;
const NO_WORD = -1;

/**
 * Target phrases as one language model sees them, scored without context. Where the context does
 * not reach past a phrase's first words, as for most that search tries, the rest is already known.
 */
export class IsolatedPhrases {
  /** The state after the phrase that `score` took last. */
  nextState: number = 0;
  private readonly firstCells: IntList = new IntList();
  private readonly cells: IntList = new IntList();
  /** For each cell, the score of the words after it. */
  private readonly rests: FloatList = new FloatList();
  private readonly scorer: WordScorer;
  /** For each step that is still being scored: its place in the batch, its cell, and its query. */
  private places: Int32Array = new Int32Array(0);
  private positions: Int32Array = new Int32Array(0);
  private states: Int32Array = new Int32Array(0);
  private words: Int32Array = new Int32Array(0);
  private scores: Float64Array = new Float64Array(0);

  constructor(readonly model: LanguageModel) {
    this.scorer = new WordScorer(model);
  }

  clear(): void {
    this.firstCells.length = this.cells.length = this.rests.length = 0;
  }

  /** Adds a phrase, and returns its log10 probability on its own. */
  add(words: IntList): number {
    const { model, cells, rests } = this;
    const first = rests.length;
    let state = model.emptyState;
    let total = 0;
    this.firstCells.push(first);
    for (let at = 0; at <= words.length; at++) {
      const word = at < words.length ? words.values[at] : NO_WORD;
      if (word !== NO_WORD) {
        total += model.score(state, word);
        state = model.nextState;
      }
      cells.push(word);
      cells.push(state);
      cells.push(state);
      rests.push(total);
    }
    for (let cell = first; cell < rests.length; cell++) {
      rests.values[cell] = total - rests.values[cell];
      cells.values[CELL * cell + LAST_STATE] = state;
    }
    return total;
  }

  wordsOf(phrase: number): number[] {
    const words: number[] = [];
    const cells = this.cells.values;
    for (let at = CELL * this.firstCells.values[phrase]; cells[at + WORD] !== NO_WORD; at += CELL) {
      words.push(cells[at + WORD]);
    }
    return words;
  }

  /** The phrase's log10 probability after a state. Sets `nextState`. */
  score(state: number, phrase: number): number {
    const { model } = this;
    const cells = this.cells.values;
    let score = 0;
    for (let at = CELL * this.firstCells.values[phrase]; cells[at + WORD] !== NO_WORD; at += CELL) {
      score += model.score(state, cells[at + WORD]);
      state = model.nextState;
    }
    this.nextState = state;
    return score;
  }

  /** Takes all the steps, a word at a time. `phrases` has each label's, and `scale` is a weight. */
  stepAll(steps: Steps, phrases: Int32Array, scale: number): void {
    if (steps.count > this.places.length) this.grow(steps.count);
    const { places, positions, states, words } = this;
    const cells = this.cells.values;
    const firstCells = this.firstCells.values;
    let open = 0;
    for (let place = 0; place < steps.count; place++) {
      const cell = firstCells[phrases[steps.labels[place]]];
      places[open] = place;
      positions[open] = cell;
      states[open] = steps.states[place];
      words[open] = cells[CELL * cell + WORD];
      open += ~words[open] >>> 31;
    }
    while (open > 0) {
      this.scorer.scoreAll(states, words, open, this.scores);
      open = this.advance(steps, open, scale);
    }
  }

  /** Counts the words just scored, and returns how many steps need their next word scored too. */
  private advance(steps: Steps, open: number, scale: number): number {
    const { places, positions, states, words, scores } = this;
    const cells = this.cells.values;
    const rests = this.rests.values;
    let kept = 0;
    for (let at = 0; at < open; at++) {
      const place = places[at];
      const cell = positions[at];
      const isAsAlone = states[at] === cells[CELL * cell + STATE];
      const nextWord = cells[CELL * (cell + 1) + WORD];
      if (isAsAlone) {
        steps.scores[place] += scale * (scores[at] + rests[cell]);
        steps.states[place] = cells[CELL * cell + LAST_STATE];
        continue;
      }
      steps.scores[place] += scale * scores[at];
      steps.states[place] = states[kept] = states[at];
      places[kept] = place;
      positions[kept] = cell + 1;
      words[kept] = nextWord;
      kept += ~nextWord >>> 31;
    }
    return kept;
  }

  private grow(count: number): void {
    this.places = withRoom(this.places, count);
    this.positions = withRoom(this.positions, count);
    this.states = withRoom(this.states, count);
    this.words = withRoom(this.words, count);
    this.scores = withRoom(this.scores, count);
  }
}
