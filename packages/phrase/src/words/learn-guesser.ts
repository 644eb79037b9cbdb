import { Vocabulary } from '@noisy-channel/corpus';
import { makePart, type ModelPart } from '@noisy-channel/schema';
import { WordGuesserInfo, type EndingChange } from '@noisy-channel/schema/phrase/v1/system';
import { NO_PHRASE, type PhraseTable } from '../table/phrase-table.js';
import type { PhraseModel } from '../table/table-file.js';
import { isSpelledOut, MAX_ENDING, MIN_STEM } from './word-guesser.js';

const MAX_CHANGES = 100;
const MIN_CHANGE_COUNT = 3;
/** Keeps the comparing of pairs linear in the number of words. */
const MAX_FAMILY = 30;
/** Capitalised words count as names if more than this share of them translate as themselves. */
const NAME_SHARE = 0.3;

interface KnownWord {
  id: number;
  spelling: string;
  form: string;
  count: number;
  translation: string;
}

/** Learns from a table alone, so that a system that was exported can learn it again. */
export function learnGuesser(model: PhraseModel): ModelPart {
  const known = knownWords(model);
  const forms = new Vocabulary();
  const distinct = known.filter(({ form }) => forms.size === forms.add(form));
  const total = model.table.arrays.sourceWords.length;
  const capitalized = known.filter(({ spelling, form }) => spelling !== form);
  const names = capitalized.filter(({ spelling, translation }) => spelling === translation);
  return makePart(
    WordGuesserInfo,
    {
      changes: learnChanges(distinct),
      capitalsAreNames: names.length >= NAME_SHARE * capitalized.length,
    },
    {
      words: Int32Array.from(distinct, ({ id }) => id),
      frequencies: Float32Array.from(distinct, ({ count }) => Math.log(count / total)),
    },
    { forms: forms.toPart() },
  );
}

/** The words with an entry of their own, the most frequent first. */
function knownWords({ table, sourceVocabulary, targetVocabulary }: PhraseModel): KnownWord[] {
  const counts = new Int32Array(sourceVocabulary.size);
  const { sourceWords } = table.arrays;
  for (let at = 0; at < sourceWords.length; at++) counts[sourceWords[at]]++;
  const known: KnownWord[] = [];
  counts.forEach((count, id) => {
    const phrase = table.find(Int32Array.of(id));
    const spelling = sourceVocabulary.word(id);
    if (phrase === NO_PHRASE || !isSpelledOut(spelling)) return;
    const target = Array.from(table.targetOf(bestEntry(table, phrase)));
    const translation = target.map((word) => targetVocabulary.word(word)).join(' ');
    known.push({ id, spelling, form: spelling.toLowerCase(), count, translation });
  });
  return known.sort(
    (left, right) => right.count - left.count || compareText(left.spelling, right.spelling),
  );
}

/** By the sum of Moses' four scores. */
function bestEntry(table: PhraseTable, phrase: number): number {
  let [best, bestScore] = [0, -Infinity];
  for (let entry = table.firstEntry(phrase); entry < table.firstEntry(phrase + 1); entry++) {
    let score = 0;
    for (let column = 0; column < Math.min(4, table.scoreColumns); column++)
      score += table.score(entry, column);
    if (score > bestScore) [best, bestScore] = [entry, score];
  }
  return best;
}

/** Words that start alike and whose translations start alike are taken for forms of one word. */
function learnChanges(words: readonly KnownWord[]): EndingChange[] {
  const families = new Map<string, string[]>();
  const counts = new Map<string, number>();
  for (const { form, translation } of words) {
    if (form.length < MIN_STEM) continue;
    const key = `${form.slice(0, MIN_STEM)} ${translation.slice(0, MIN_STEM)}`;
    const family = families.get(key) ?? [];
    for (const relative of family) {
      const endings = endingsOf(form, relative);
      if (endings.some(({ length }) => length > MAX_ENDING)) continue;
      for (const change of [endings.join(' '), endings.toReversed().join(' ')]) {
        counts.set(change, (counts.get(change) ?? 0) + 1);
      }
    }
    if (family.length < MAX_FAMILY) families.set(key, [...family, form]);
  }
  const frequent = [...counts]
    .filter(([, count]) => count >= MIN_CHANGE_COUNT)
    .sort((left, right) => right[1] - left[1] || compareText(left[0], right[0]));
  return frequent.slice(0, MAX_CHANGES).map(([change, count]) => {
    const [from, to] = change.split(' ');
    return { from, to, score: Math.log(count / frequent[0][1]) };
  });
}

/** What is left of two different words after the start that they share. */
function endingsOf(left: string, right: string): string[] {
  let shared = 0;
  while (shared < left.length && left[shared] === right[shared]) shared++;
  return [left.slice(shared), right.slice(shared)];
}

function compareText(left: string, right: string): number {
  return left < right ? -1 : Number(left > right);
}
