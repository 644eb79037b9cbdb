import type { Vocabulary } from '@noisy-channel/corpus';
import { spell, type Spellings } from '../inference/spelling.js';
import type { Recipe } from './recipes.js';
import { sum } from './sum.js';

/** A division of a language's words into groups that share their evidence. */
export interface Grouping {
  size: number;
  groupOf: Int32Array;
}

export interface Level extends Grouping {
  /** How often each group's words occurred in training. */
  occurrences: Float64Array;
}

/** What follows from the look and the frequency of one language's words. */
export interface WordForms {
  /** How often each word occurred in training; the total; and the mean logarithm, over tokens. */
  frequency: Float64Array;
  tokens: number;
  meanLogCount: number;
  /** The levels of back-off: single words, then stems, and last shapes. */
  levels: Level[];
  spellings: Spellings;
}

export function describeWords(
  { vocabulary, frequency }: { vocabulary: Vocabulary; frequency: Float64Array },
  { stemLengths, shapes, spellingLinks }: Recipe,
): WordForms {
  const { size } = vocabulary;
  const words = stemLengths.length > 0 || shapes || spellingLinks > 0 ? wordsOf(vocabulary) : [];
  const plain = words.map(plainForm);
  const groupings = [
    { size, groupOf: new Int32Array(size).map((_, word) => word) },
    ...stemLengths.map((length) => groupEqual(cutTo(length, plain))),
    shapes ? groupByShape(words, frequency) : { size: 1, groupOf: new Int32Array(size) },
  ];
  const levels = groupings.map(({ size: groups, groupOf }) => {
    const occurrences = new Float64Array(groups);
    for (let word = 0; word < size; word++) occurrences[groupOf[word]] += frequency[word];
    return { size: groups, groupOf, occurrences };
  });
  const tokens = sum(frequency);
  const meanLogCount = sum(frequency.map((count) => count * Math.log(Math.max(count, 1)))) / tokens;
  return { frequency, tokens, meanLogCount, levels, spellings: spell(plain) };
}

/** For each stem length, each word's stem. */
export function stemsOf(vocabulary: Vocabulary, { stemLengths }: Recipe): string[][] {
  const plain = wordsOf(vocabulary).map(plainForm);
  return stemLengths.map((length) => cutTo(length, plain));
}

function wordsOf(vocabulary: Vocabulary): string[] {
  return Array.from({ length: vocabulary.size }, (_, id) => vocabulary.word(id));
}

/** Lower case without accents, so that stems and spellings compare across forms and languages. */
function plainForm(word: string): string {
  if (/^[ -~]*$/.test(word)) return word.toLowerCase();
  return word
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .toLowerCase();
}

function cutTo(length: number, forms: readonly string[]): string[] {
  const start = new RegExp(`^.{0,${length}}`, 'su');
  return forms.map((form) => start.exec(form)?.[0] ?? form);
}

function groupEqual(stems: readonly string[]): Grouping {
  const groups = new Map<string, number>();
  const groupOf = Int32Array.from(stems, (stem) => {
    const group = groups.get(stem) ?? groups.size;
    groups.set(stem, group);
    return group;
  });
  return { size: groups.size, groupOf };
}

/** The first of these that a word matches is its kind. */
const KINDS = [/^\p{Lu}/u, /\p{N}/u, /\p{L}/u, /^/];
const LONGEST_IN_BAND = [2, 4, 7, Infinity];
const MOST_FREQUENT_IN_BAND = [3, 15, 63, 255, 1023, Infinity];
const SHAPES_OF_KIND: number = LONGEST_IN_BAND.length * MOST_FREQUENT_IN_BAND.length;

/** Whether a word has neither letters nor digits. Only a model with shapes can tell. */
export function isMark({ levels }: WordForms, word: number): boolean {
  return levels[levels.length - 1].groupOf[word] >= (KINDS.length - 1) * SHAPES_OF_KIND;
}

/** Rare words translate rare words, long ones long ones, and names, numbers and marks their like. */
function groupByShape(words: readonly string[], frequency: Float64Array): Grouping {
  const groupOf = Int32Array.from(words, (word, id) => {
    const kind = KINDS.findIndex((pattern) => pattern.test(word));
    const length = LONGEST_IN_BAND.findIndex((most) => word.length <= most);
    const band = MOST_FREQUENT_IN_BAND.findIndex((most) => frequency[id] <= most);
    return kind * SHAPES_OF_KIND + length * MOST_FREQUENT_IN_BAND.length + band;
  });
  return { size: KINDS.length * SHAPES_OF_KIND, groupOf };
}
