import { NO_WORD } from '@noisy-channel/corpus';
import type { EntryRanker } from '../search/entry-ranker.js';
import type { LooseOption } from '../search/option-table.js';
import type { TranslationSystem } from '../system/translation-system.js';
import { NO_PHRASE } from '../table/phrase-table.js';

/** How many translations are kept of each stretch of a compound, and of the whole. */
const PER_PHRASE = 4;
const PER_COMPOUND = 12;

/** The translation of a compound's first parts, as entries of the first table. */
interface Beginning {
  entries: number[];
  estimate: number;
}

/** Translates words that have no entry of their own through the known words found in them. */
export class UnknownWords {
  private compounds: (number[] | undefined)[] = [];

  constructor(
    private readonly system: TranslationSystem,
    private readonly ranker: EntryRanker,
  ) {}

  /** Puts known forms of unknown words in their place in `words`, and notes the compounds. */
  resolve(tokens: readonly string[], words: Int32Array): void {
    const { guesser, tables, targetVocabulary } = this.system;
    this.compounds = [];
    if (!guesser) return;
    tokens.forEach((token, at) => {
      if (tables.some(({ table }) => table.find(words, at, at + 1) !== NO_PHRASE)) return;
      // A word that the target language has too is a name or a loan.
      if (targetVocabulary.idOf(token) !== NO_WORD) return;
      const parts = guesser.guess(token);
      if (parts.length === 1) words[at] = parts[0];
      if (parts.length > 1) this.compounds[at] = parts;
    });
  }

  /** The translations of the compound at a position, if there is one. */
  optionsAt(position: number): LooseOption[] {
    const compound = this.compounds[position];
    if (!compound) return [];
    return this.translate(Int32Array.from(compound)).flatMap(({ entries }) =>
      // Languages differ in whether the head of a compound comes first or last.
      entries.length > 1
        ? [this.join(entries, false), this.join(entries, true)]
        : this.join(entries, false),
    );
  }

  private translate(parts: Int32Array): Beginning[] {
    const { ranker } = this;
    const { table } = this.system.tables[0];
    const best: Beginning[][] = [[{ entries: [], estimate: 0 }]];
    for (let end = 1; end <= parts.length; end++) {
      const beginnings: Beginning[] = [];
      for (let start = 0; start < end; start++) {
        const phrase = table.find(parts, start, end);
        if (phrase === NO_PHRASE) continue;
        ranker.rank(0, phrase);
        for (const at of ranker.bestRecords(PER_PHRASE)) {
          for (const { entries, estimate } of best[start]) {
            beginnings.push({
              entries: [...entries, ranker.pool.entries.values[at]],
              estimate: estimate + ranker.pool.estimates.values[at],
            });
          }
        }
      }
      best.push(
        beginnings.sort((left, right) => right.estimate - left.estimate).slice(0, PER_COMPOUND),
      );
    }
    return best[parts.length];
  }

  private join(entries: number[], reversed: boolean): LooseOption {
    const { tables, targetVocabulary, offsets, weights } = this.system;
    const { table, offset } = tables[0];
    const features = new Float64Array(weights.length);
    if (reversed) features[offsets.distortion] = -2 * entries.length;
    const target = (reversed ? entries.toReversed() : entries).flatMap((entry) => {
      for (let column = 0; column < table.scoreColumns; column++) {
        features[offset + column] += table.score(entry, column);
      }
      return Array.from(table.targetOf(entry), (word) => targetVocabulary.word(word));
    });
    return { target, features, links: target.flatMap((_, position) => [0, position]) };
  }
}
