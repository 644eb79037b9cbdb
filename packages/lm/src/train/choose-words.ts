import { NO_WORD, Vocabulary, type Corpus } from '@noisy-channel/corpus';
import { checkOption } from '../check-option.js';
import { markersOf, modelVocabulary } from '../words.js';
import type { Settings } from './options.js';

/** The vocabulary of a model of this corpus. */
export function chooseWords(
  { vocabulary, wordCounts }: Corpus,
  { thresholds, maxVocabulary }: Settings,
  given: Iterable<string> | undefined,
): Vocabulary {
  const candidates = given ? new Vocabulary(given) : vocabulary;
  checkOption(candidates.size > 0, 'the given vocabulary has no words. List one on each line.');
  const counts = given
    ? Float64Array.from(candidates.idsIn(vocabulary), (id) => (id === NO_WORD ? 0 : wordCounts[id]))
    : wordCounts;
  const leastCount = given && thresholds[0] === 0 ? 0 : thresholds[0] + 1;
  const kept = Uint8Array.from(counts, (count) => Number(count >= leastCount));
  for (const marker of Object.values(markersOf(candidates)) as number[]) {
    if (marker !== NO_WORD) kept[marker] = 0;
  }
  if (maxVocabulary < candidates.size) {
    const ids = [...kept.keys()].filter((id) => kept[id] === 1);
    ids.sort((left, right) => counts[right] - counts[left]);
    for (const id of ids.slice(maxVocabulary)) kept[id] = 0;
  }
  return modelVocabulary(candidates, (id) => kept[id] === 1);
}
