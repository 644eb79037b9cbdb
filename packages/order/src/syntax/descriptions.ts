import { NO_WORD, type Corpus } from '@noisy-channel/corpus';
import type { Lexicon } from '../lexicon.js';
import type { Supertag } from './supertag.js';

/** The syntax of a training text. */
export interface Treebank {
  supertags: Supertag[];
  /** The text with each word's supertag in its place. */
  text: Corpus;
  /** Every tag of either column, with the supertags that it was seen with. */
  tags: Map<string, number[]>;
}

/** Probabilities by supertag. */
export type Description = Map<number, number>;

/** A word's spelling counts as much as this many sightings of the word. */
const SPELLING_WEIGHT = 0.3;
const BLOCK_SENTENCES = 10_000;

function addTo(sum: Description, part: Description, weight: number): void {
  for (const [supertag, share] of part)
    sum.set(supertag, (sum.get(supertag) ?? 0) + weight * share);
}

function normalised(description: Description): Description {
  const result: Description = new Map();
  addTo(result, description, 1 / [...description.values()].reduce((sum, share) => sum + share, 0));
  return result;
}

export function likeliest(description: Description, count: number): Description {
  return new Map([...description].sort((a, b) => b[1] - a[1] || a[0] - b[0]).slice(0, count));
}

function countSupertags(words: Corpus, { text }: Treebank): Description[] {
  const counts = Array.from(words.wordCounts, (): Description => new Map());
  for (let start = 0; start < words.sentenceCount; start += BLOCK_SENTENCES) {
    const end = Math.min(start + BLOCK_SENTENCES, words.sentenceCount);
    const supertags = text.slice(start, end).tokens;
    words.slice(start, end).tokens.forEach((word, at) => {
      counts[word].set(supertags[at], (counts[word].get(supertags[at]) ?? 0) + 1);
    });
  }
  return counts;
}

/**
 * Describes each token by its supertags. A spelling has those of the words seen once with it, and
 * a tag those of its words, each word counting alike so that rare ones prevail.
 */
export function describeTokens(words: Corpus, treebank: Treebank, lexicon: Lexicon): Description[] {
  const counts = countSupertags(words, treebank);
  const spellings = counts.map((_, word) => lexicon.spellingOf(lexicon.words.word(word)));
  const overall: Description = new Map();
  for (const own of counts) addTo(overall, normalised(own), 1);

  const sums = Array.from({ length: lexicon.size }, (): Description => new Map());
  words.wordCounts.forEach((count, word) => {
    if (count === 1) addTo(sums[spellings[word]], counts[word], 1);
  });
  for (const [tag, supertags] of treebank.tags) {
    const token = lexicon.tagOf(tag);
    if (token === NO_WORD) continue;
    for (const supertag of supertags) sums[token].set(supertag, overall.get(supertag) ?? 0);
  }
  const standIn = (token: number): Description =>
    normalised(likeliest(sums[token].size > 0 ? sums[token] : overall, 32));
  const standIns = sums.slice(counts.length).map((_, index) => standIn(counts.length + index));
  const seen = counts.map((own, word) => {
    addTo(own, standIns[spellings[word] - counts.length], SPELLING_WEIGHT);
    return normalised(own);
  });
  return [...seen, ...standIns];
}

/** Each token's likeliest part of speech, as a class. */
export function partOfSpeechClasses(
  descriptions: readonly Description[],
  supertags: readonly Supertag[],
): Int32Array {
  const names = [...new Set(supertags.map(({ partOfSpeech }) => partOfSpeech))];
  const classOf = supertags.map(({ partOfSpeech }) => names.indexOf(partOfSpeech));
  return Int32Array.from(descriptions, (description) => {
    const shares = names.map(() => 0);
    for (const [supertag, share] of description) shares[classOf[supertag]] += share;
    return shares.indexOf(Math.max(...shares));
  });
}
