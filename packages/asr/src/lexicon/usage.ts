import { Lexicon, type Pronunciation } from './lexicon.js';

/** Added to every pronunciation's count, so that one that training never heard stays possible. */
const PRIOR_COUNT = 1;
/** Too small to outweigh any evidence: it only decides between homophones that score alike. */
const TIE_BREAK = 1e-3;

/** How often each word was said in each way, as a lexicon whose weights are counts. */
export function countUsage(said: Iterable<Pronunciation>): Lexicon {
  const counted = new Map<string, Required<Pronunciation>>();
  for (const { word, phones } of said) {
    const key = [word, ...phones].join(' ');
    counted.set(key, { word, phones, probability: 1 + (counted.get(key)?.probability ?? 0) });
  }
  return Lexicon.of(counted.values());
}

/** Favours the pronunciations that the training speakers used and, among homophones, their words. */
export function weighByUsage(lexicon: Lexicon, usage: Lexicon): Lexicon {
  const counts = new Map<number, Map<string, number>>();
  for (let used = 0; used < usage.words.size; used++) {
    for (const word of lexicon.find(usage.words.word(used))) {
      const own = counts.get(word) ?? new Map<string, number>();
      counts.set(word, own);
      for (const [at, phones] of usage.spell(used)) {
        own.set(phones, (own.get(phones) ?? 0) + Math.exp(usage.arrays.logProbabilities[at]));
      }
    }
  }
  const logProbabilities = lexicon.arrays.logProbabilities.map((value) => value - TIE_BREAK);
  for (const [word, own] of counts) {
    const ways = lexicon.spell(word).map(([at, phones]) => ({ at, count: own.get(phones) ?? 0 }));
    const most = Math.max(...ways.map(({ count }) => count));
    for (const { at, count } of ways) {
      logProbabilities[at] +=
        Math.log((count + PRIOR_COUNT) / (most + PRIOR_COUNT)) + (TIE_BREAK * most) / (most + 100);
    }
  }
  return new Lexicon(lexicon.words, lexicon.phoneNames, { ...lexicon.arrays, logProbabilities });
}
