import { FloatList, IntList } from '@noisy-channel/core';
import { Vocabulary } from '@noisy-channel/corpus';
import type { Aligner, Language } from './aligner.js';
import type { Dictionary } from './input/dictionary.js';
import {
  emptyTable,
  groupBy,
  rowCount,
  TableBuilder,
  withRows,
  type CountTable,
} from './model/count-table.js';
import type { Counts, Setting } from './model/parameters.js';
import { addTallies, emptyTallies, packTallies } from './model/tallies.js';
import { describeWords } from './model/word-forms.js';
import { both, SOURCE, TARGET, type Both } from './sides.js';

/** An aligner, or one that has yet to count anything. */
export type Start = Omit<Aligner, 'counts' | 'inputs'> & { counts?: Counts };

/** A text's words, with their counts if the aligner is to learn from it. */
export interface NewWords {
  vocabulary: Vocabulary;
  wordCounts?: Float64Array;
}

/** A dictionary's entry is trusted as much as this many links in the text. */
const ENTRY_LINKS = 3;

/** Makes room for the words of a text and a dictionary, after the aligner's own. */
export function extendAligner(
  start: Start,
  words: Both<NewWords>,
  dictionary: Dictionary = [],
): { languages: Both<Language>; setting: Setting; counts: Counts } {
  const { recipe, generated } = start;
  const extended = both((side) => {
    const terms = dictionary.flatMap((entry) => entry[side]);
    return extendLanguage(start.languages[side], words[side], terms);
  });
  const languages = both((side) => extended[side].language);
  const known = withRows(start.counts?.links ?? emptyTable(0), languages[SOURCE].vocabulary.size);
  const links = dictionary.length > 0 ? addDictionary(known, dictionary, languages) : known;
  const setting: Setting = {
    recipe,
    generated,
    forms: both((side) => describeWords(languages[side], recipe)),
    contexts: both((side) => languages[side].contexts),
    wordIds: both((side) => extended[side].ids),
  };
  const tallies = emptyTallies(setting);
  if (start.counts) addTallies(tallies, packTallies(start.counts.tallies));
  return { languages, setting, counts: { links, tallies } };
}

function extendLanguage(
  known: Language,
  text: NewWords,
  terms: readonly string[],
): { language: Language; ids: Int32Array } {
  const vocabulary = Vocabulary.fromPart(known.vocabulary.toPart());
  const { bytes, offsets, size } = text.vocabulary;
  const ids = new Int32Array(size).map((_, id) =>
    vocabulary.intern(bytes, offsets[id], offsets[id + 1]),
  );
  for (const word of terms) vocabulary.add(word);
  const frequency = new Float64Array(vocabulary.size);
  frequency.set(known.frequency);
  text.wordCounts?.forEach((count, id) => (frequency[ids[id]] += count));
  const groupOf = new Int32Array(vocabulary.size).fill(known.contexts.unseen);
  groupOf.set(known.contexts.groupOf);
  return { language: { vocabulary, frequency, contexts: { ...known.contexts, groupOf } }, ids };
}

/** Raises the words' frequencies to match. The words of a longer term share its links evenly. */
function addDictionary(
  table: CountTable,
  dictionary: Dictionary,
  languages: Both<Language>,
): CountTable {
  const [sources, targets, weights] = [new IntList(), new IntList(), new FloatList()];
  for (const entry of dictionary) {
    const ids = both((side) => entry[side].map((word) => languages[side].vocabulary.idOf(word)));
    const weight = ENTRY_LINKS / Math.max(ids[SOURCE].length, ids[TARGET].length);
    for (const source of ids[SOURCE]) {
      for (const target of ids[TARGET]) {
        sources.push(source);
        targets.push(target);
        weights.push(weight);
        languages[SOURCE].frequency[source] += weight;
        languages[TARGET].frequency[target] += weight;
      }
    }
  }
  const { starts, members } = groupBy(sources.toArray(), rowCount(table));
  const builder = new TableBuilder(rowCount(table), languages[TARGET].vocabulary.size);
  for (let word = 0; word < rowCount(table); word++) {
    builder.addRow(table, word);
    for (let at = starts[word]; at < starts[word + 1]; at++) {
      builder.add(targets.values[members[at]], weights.values[members[at]]);
    }
    builder.endRow();
  }
  return builder.take();
}
