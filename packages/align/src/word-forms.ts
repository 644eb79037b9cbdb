import type { Vocabulary } from '@noisy-channel/corpus';

/** A division of a language's words into groups that share their evidence. */
export interface Grouping {
  size: number;
  groupOf: Int32Array;
}

/** What the models know of one language before they have seen a link. */
export interface WordForms {
  frequency: Float64Array;
  /** The levels of back-off, each coarser than the last. The first has one word in each group. */
  levels: Grouping[];
  /** Which jump distribution follows each word. Group 0 is the start of the sentence. */
  jumpContexts: Grouping;
}

/** Lower case without accents, so that stems and spellings compare across forms and languages. */
export function plainForm(word: string): string {
  return word
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .toLowerCase();
}

export function describeWords(
  vocabulary: Vocabulary,
  frequency: Float64Array,
  { stemLengths, jumpWords }: { stemLengths: readonly number[]; jumpWords: number },
): WordForms {
  const { size } = vocabulary;
  const words = { size, groupOf: new Int32Array(size).map((_, word) => word) };
  const forms = Array.from({ length: stemLengths.length > 0 ? size : 0 }, (_, word) =>
    plainForm(vocabulary.word(word)),
  );
  return {
    frequency,
    levels: [words, ...stemLengths.map((length) => groupByStem(forms, length))],
    jumpContexts: groupByRank(frequency, jumpWords),
  };
}

function groupByStem(forms: readonly string[], length: number): Grouping {
  const start = new RegExp(`^.{0,${length}}`, 'su');
  const stems = new Map<string | undefined, number>();
  const groupOf = Int32Array.from(forms, (form) => {
    const stem = start.exec(form)?.[0];
    if (!stems.has(stem)) stems.set(stem, stems.size);
    return stems.get(stem) ?? 0;
  });
  return { size: stems.size, groupOf };
}

/** The most frequent words have a group each, and the others share one. */
function groupByRank(frequency: Float64Array, ownGroups: number): Grouping {
  const groupOf = new Int32Array(frequency.length).fill(1);
  if (ownGroups > 0) {
    const bar = frequency.toSorted().at(-ownGroups - 1) ?? 0;
    for (let word = 0, next = 2; word < frequency.length; word++) {
      if (frequency[word] > bar) groupOf[word] = next++;
    }
  }
  return { size: ownGroups + 2, groupOf };
}
