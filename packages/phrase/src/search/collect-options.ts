import { withRoom } from '@noisy-channel/core';
import type { TranslationSystem } from '../system/translation-system.js';
import { NO_PHRASE } from '../table/phrase-table.js';
import { UnknownWords } from '../words/unknown-words.js';
import { EntryRanker } from './entry-ranker.js';
import { ExtraOptions } from './extra-options.js';
import { OptionTable } from './option-table.js';
import type { Constraints } from './translation.js';

/** Moses' value for an unknown word. */
const UNKNOWN_WORD = -100;

/** Finds every way to translate a stretch of a sentence. Every token gets at least one. */
export class OptionCollector {
  /** Filled anew by each `collect`. */
  readonly options: OptionTable;
  private readonly ranker: EntryRanker;
  private readonly unknownWords: UnknownWords;
  private readonly longestPhrase: number;
  private readonly unknownWordFeatures: Float64Array;
  /** The sentence's phrases in each table: see `phraseIndex`. */
  private phrases: Int32Array = new Int32Array(0);

  constructor(private readonly system: TranslationSystem) {
    this.ranker = new EntryRanker(system);
    this.options = new OptionTable(system, this.ranker.pool);
    this.unknownWords = new UnknownWords(system, this.ranker);
    this.longestPhrase = Math.max(1, ...system.tables.map(({ table }) => table.maxSourceLength));
    this.unknownWordFeatures = new Float64Array(system.weights.length);
    this.unknownWordFeatures[system.offsets.unknownWordPenalty] = UNKNOWN_WORD;
  }

  /** False if it was stopped. */
  collect(tokens: readonly string[], constraints: Constraints, shouldStop: () => boolean): boolean {
    const { system, options } = this;
    this.ranker.trim();
    const words = new Int32Array(tokens.length);
    for (let at = 0; at < tokens.length; at++) words[at] = system.sourceVocabulary.idOf(tokens[at]);
    this.unknownWords.resolve(tokens, words);
    const extras = new ExtraOptions(system, tokens.length, constraints.extraOptions ?? []);
    this.findPhrases(words);
    options.reset(tokens.length);
    for (let start = 0; start < tokens.length; start++) {
      if (shouldStop()) return false;
      options.openPosition();
      const last = Math.max(start + this.longestPhrase, extras.furthestEnd(start));
      let isFree = true;
      for (let end = start + 1; end <= Math.min(last, tokens.length); end++) {
        isFree &&= !extras.isTaken(end - 1);
        if (isFree && end - start <= this.longestPhrase)
          this.addEntries(start, end, constraints.allows);
        extras.forSpan(start, end, !isFree)?.forEach((extra) => {
          options.addLoose(extra);
        });
        const isTranslated = options.closeSpan(start, end);
        if (!isTranslated && isFree && end === start + 1) this.addUnknown(tokens[start], start);
      }
    }
    options.close();
    return true;
  }

  /** All the look-ups in one short loop, where their cache misses overlap. */
  private findPhrases(words: Int32Array): void {
    const { tables } = this.system;
    const size = words.length * this.longestPhrase * tables.length;
    const phrases = (this.phrases = withRoom(this.phrases, size));
    for (let index = 0; index < tables.length; index++) {
      const { table } = tables[index];
      for (let start = 0; start < words.length; start++) {
        const last = Math.min(start + this.longestPhrase, words.length);
        for (let end = start + 1; end <= last; end++) {
          phrases[this.phraseIndex(index, start, end)] = table.find(words, start, end);
        }
      }
    }
  }

  private phraseIndex(table: number, start: number, end: number): number {
    return this.system.tables.length * (this.longestPhrase * start + end - start - 1) + table;
  }

  private addEntries(start: number, end: number, allows: Constraints['allows']): void {
    const { system, ranker } = this;
    for (let index = 0; index < system.tables.length; index++) {
      const { table } = system.tables[index];
      const phrase = this.phrases[this.phraseIndex(index, start, end)];
      if (phrase === NO_PHRASE) continue;
      ranker.rank(index, phrase, allows && ((entry) => allows(start, end, table.targetOf(entry))));
      this.options.addRecords(ranker.first, ranker.end);
    }
  }

  private addUnknown(token: string, position: number): void {
    const guesses = this.unknownWords.optionsAt(position);
    const copy = { target: [token], features: this.unknownWordFeatures, links: [0, 0] };
    for (const option of guesses.length > 0 ? guesses : [copy]) this.options.addLoose(option);
    this.options.closeSpan(position, position + 1);
  }
}
