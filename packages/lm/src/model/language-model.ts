import { NO_WORD, Vocabulary } from '@noisy-channel/corpus';
import { messageOf, partOf, type ModelPart } from '@noisy-channel/schema';
import {
  CompactAutomatonInfo,
  LanguageModelInfo,
} from '@noisy-channel/schema/lm/v1/language_model';
import { CompactAutomaton } from '../compact/compact-automaton.js';
import { markersOf } from '../words.js';
import { contextLength, EMPTY_STATE, type Automaton, type NgramVisitor } from './automaton.js';
import { FastAutomaton } from './fast-automaton.js';

/**
 * A back-off n-gram model. A state is one integer that names the longest context that can still
 * matter, so equal states score every continuation alike. All scores are log10.
 */
export class LanguageModel {
  /** The state after the word that was scored last. */
  nextState: number = EMPTY_STATE;
  readonly order: number;
  /** How many n-grams there are of each length, from 1. */
  readonly ngramCounts: readonly number[];
  /** Whether the tokens are characters rather than words. */
  readonly characters: boolean;
  /** Whether this is the small, quantised form. */
  readonly compact: boolean;
  readonly vocabulary: Vocabulary;
  readonly unknownWord: number;
  /** `<s>`, which is only ever a context: its own probability is -99. */
  readonly beginOfSentence: number;
  readonly endOfSentence: number;
  /** The state at the start of a sentence. */
  readonly beginState: number;
  /** The state without any context. */
  readonly emptyState: number = EMPTY_STATE;
  /** Every state is below this. */
  readonly stateCount: number;
  private readonly automaton: Automaton;

  private constructor(private readonly part: ModelPart) {
    const { ngramCounts, characters } = messageOf(part, LanguageModelInfo);
    this.order = ngramCounts.length;
    this.ngramCounts = ngramCounts;
    this.characters = characters;
    this.vocabulary = Vocabulary.fromPart(partOf(part, 'vocabulary'));
    const { begin, end, unknown } = markersOf(this.vocabulary);
    this.beginOfSentence = begin;
    this.endOfSentence = end;
    this.unknownWord = unknown;
    const ngrams = partOf(part, 'automaton');
    this.compact = ngrams.type === CompactAutomatonInfo.$type;
    this.automaton = this.compact
      ? new CompactAutomaton(ngrams)
      : new FastAutomaton(ngrams, this.vocabulary.size);
    this.stateCount = this.automaton.firstStates[this.order];
    this.score(EMPTY_STATE, begin);
    this.beginState = this.nextState;
  }

  /** Copies no array, so each thread can have a model of its own over one part. */
  static fromPart(part: ModelPart): LanguageModel {
    return new LanguageModel(part);
  }

  toPart(): ModelPart {
    return this.part;
  }

  /** The log10 probability of one of the model's word ids. Sets {@link nextState}. */
  score(state: number, word: number): number {
    const { automaton } = this;
    automaton.step(state, word);
    this.nextState = automaton.nextState;
    return automaton.logProbability;
  }

  /** The length of the n-gram that gave the last score. */
  get matchedLength(): number {
    return this.contextLength(this.automaton.matchedState) + 1;
  }

  /**
   * Scores the first `count` words, each in its own state, which is replaced by the next one. On a
   * large model this is several times as fast as {@link score}, since the cache misses overlap.
   */
  scoreAll(states: Int32Array, words: Int32Array, count: number, scores: Float64Array): void {
    this.automaton.stepAll(states, words, count, scores);
  }

  /** Starts fetching what scoring these pairs will read first. {@link scoreAll} does more. */
  prefetch(states: Int32Array, words: Int32Array, count: number): void {
    this.automaton.prefetch?.(states, words, count);
  }

  /** The id to score a word of running text by. `<s>` and `</s>` there are unknown words. */
  idOf(word: string): number {
    return this.asTextWord(this.vocabulary.idOf(word));
  }

  /** {@link idOf} for every word of another vocabulary. */
  idsOf(other: Vocabulary): Int32Array {
    return other.idsIn(this.vocabulary).map((id) => this.asTextWord(id));
  }

  /** How many words the state remembers. */
  contextLength(state: number): number {
    return contextLength(this.automaton.firstStates, state);
  }

  /** The state that remembers only the last `length` words of this one. */
  shorten(state: number, length: number): number {
    const { automaton } = this;
    const tooLong = automaton.firstStates[Math.min(length + 1, this.order)];
    while (state >= tooLong) state = automaton.backoffState(state);
    return state;
  }

  /** What is added to the score of a word that the state has no n-gram for. */
  backoffWeight(state: number): number {
    return this.automaton.backoffWeight(state);
  }

  /** Where such a word is looked up next. It is a smaller number, except for the empty state. */
  backoffState(state: number): number {
    return this.automaton.backoffState(state);
  }

  /** How many n-grams {@link forEachNgram} visits. The empty state has one for every word. */
  ngramCount(state: number): number {
    return this.automaton.ngramCount(state);
  }

  /** Visits the n-grams that the state has itself, without backing off, by rising word id. */
  forEachNgram(state: number, visit: NgramVisitor): void {
    this.automaton.forEachNgram(state, visit);
  }

  private asTextWord(id: number): number {
    const known = id !== NO_WORD && id !== this.beginOfSentence && id !== this.endOfSentence;
    return known ? id : this.unknownWord;
  }
}
