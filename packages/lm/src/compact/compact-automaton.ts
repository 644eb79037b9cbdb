import { arrayOf, messageOf, partOf, type ModelPart } from '@noisy-channel/schema';
import { CompactAutomatonInfo } from '@noisy-channel/schema/lm/v1/language_model';
import {
  contextLength,
  EMPTY_STATE,
  type Automaton,
  type NgramVisitor,
} from '../model/automaton.js';
import { CompactLevel } from './compact-level.js';

const REMEMBERED = 2 ** 16;

/** The small form of a model. It stores no back-off states, but finds them and remembers the latest. */
export class CompactAutomaton implements Automaton {
  logProbability: number = NaN;
  nextState: number = EMPTY_STATE;
  matchedState: number = EMPTY_STATE;
  readonly firstStates: number[] = [EMPTY_STATE, 1];
  private readonly unigrams: Float32Array;
  private readonly unigramBackoffs: Float32Array;
  /** By n-gram length less 2. */
  private readonly levels: CompactLevel[];
  /** Pairs of a state and its back-off state. */
  private readonly remembered: Int32Array = new Int32Array(2 * REMEMBERED);

  constructor(part: ModelPart) {
    const { nodes } = messageOf(part, CompactAutomatonInfo);
    const { firstStates } = this;
    nodes.slice(0, -1).forEach((count, index) => firstStates.push(firstStates[index + 1] + count));
    this.unigrams = arrayOf(part, 'unigrams', Float32Array);
    this.unigramBackoffs = arrayOf(part, 'unigramBackoffs', Float32Array);
    this.levels = nodes
      .slice(1)
      .map((_, depth) => new CompactLevel(partOf(part, String(depth + 2))));
  }

  step(state: number, word: number): void {
    let backoff = 0;
    for (; state !== EMPTY_STATE; state = this.backoffState(state)) {
      const length = contextLength(this.firstStates, state);
      const level = this.levels[length - 1];
      const node = level.find(state - this.firstStates[length], word);
      if (node >= 0) {
        this.logProbability = backoff + level.logProbability(node);
        this.nextState = this.stateAfter(state, length, node, word);
        this.matchedState = state;
        return;
      }
      backoff += this.backoffWeight(state);
    }
    this.logProbability = backoff + this.unigrams[word];
    this.nextState = this.follow(EMPTY_STATE, word);
    this.matchedState = EMPTY_STATE;
  }

  stepAll(states: Int32Array, words: Int32Array, count: number, scores: Float64Array): void {
    for (let index = 0; index < count; index++) {
      this.step(states[index], words[index]);
      scores[index] = this.logProbability;
      states[index] = this.nextState;
    }
  }

  backoffWeight(state: number): number {
    const length = contextLength(this.firstStates, state);
    if (length < 2) return length === 0 ? 0 : this.unigramBackoffs[state - 1] || 0;
    return this.levels[length - 2].backoffWeight(state - this.firstStates[length]);
  }

  backoffState(state: number): number {
    const { firstStates, remembered } = this;
    if (firstStates.length < 3 || state < firstStates[2]) return EMPTY_STATE;
    const slot = 2 * (state & (REMEMBERED - 1));
    if (remembered[slot] === state) return remembered[slot + 1];
    const length = contextLength(firstStates, state);
    const level = this.levels[length - 2];
    const node = state - firstStates[length];
    const first = firstStates[length - 1];
    const parent = first + level.starts.lastAtMost(node, firstStates[length] - first);
    return this.remember(state, this.follow(this.backoffState(parent), level.word(node)));
  }

  ngramCount(state: number): number {
    if (state === EMPTY_STATE) return this.unigrams.length;
    const length = contextLength(this.firstStates, state);
    const { starts } = this.levels[length - 1];
    const first = starts.at(state - this.firstStates[length]);
    return starts.following - first;
  }

  forEachNgram(state: number, visit: NgramVisitor): void {
    if (state === EMPTY_STATE) {
      this.unigrams.forEach((logProbability, word) => {
        visit(word, logProbability, this.follow(state, word));
      });
      return;
    }
    const length = contextLength(this.firstStates, state);
    const level = this.levels[length - 1];
    const first = level.starts.at(state - this.firstStates[length]);
    for (let node = first, end = level.starts.following; node < end; node++) {
      const word = level.word(node);
      visit(word, level.logProbability(node), this.stateAfter(state, length, node, word));
    }
  }

  /** The state after one of a state's own n-grams. Its back-off state is cheap to find just now. */
  private stateAfter(state: number, length: number, node: number, word: number): number {
    if (!this.levels[length - 1].isState(node)) return this.follow(this.backoffState(state), word);
    const next = this.firstStates[length + 1] + node;
    if (this.remembered[2 * (next & (REMEMBERED - 1))] !== next) {
      this.remember(next, this.follow(this.backoffState(state), word));
    }
    return next;
  }

  /** The state after a word. */
  private follow(state: number, word: number): number {
    for (; state !== EMPTY_STATE; state = this.backoffState(state)) {
      const length = contextLength(this.firstStates, state);
      const node = this.levels[length - 1].find(state - this.firstStates[length], word);
      if (node >= 0) return this.stateAfter(state, length, node, word);
    }
    return Number.isNaN(this.unigramBackoffs[word]) ? EMPTY_STATE : 1 + word;
  }

  private remember(state: number, backoffState: number): number {
    const slot = 2 * (state & (REMEMBERED - 1));
    this.remembered[slot] = state;
    return (this.remembered[slot + 1] = backoffState);
  }
}
