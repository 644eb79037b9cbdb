import { NO_WORD, Vocabulary } from '@noisy-channel/corpus';
import { BEGIN, copyWord, END, IMPOSSIBLE, modelVocabulary, UNKNOWN } from '../words.js';

/** What KenLM gives `<unk>` in a file that lacks it. */
const MISSING_WORD = -100;

export interface FileUnigrams {
  /** The words as the file spells and numbers them. */
  spellings: Vocabulary;
  logProbabilities: number[];
  backoffs: number[];
}

export interface ModelUnigrams {
  vocabulary: Vocabulary;
  /** The model's id for each of the file's. */
  ids: Int32Array;
  unigrams: Float32Array;
  backoffs: Float32Array;
}

/** Renumbers a file's words, finding markers that it has in capitals and adding those it lacks. */
export function adoptUnigrams(file: FileUnigrams): ModelUnigrams {
  const { spellings } = file;
  const markers = new Map([UNKNOWN, BEGIN, END].map((marker) => [findOrAdd(file, marker), marker]));
  const renamed = new Vocabulary();
  for (let id = 0; id < spellings.size; id++) {
    const marker = markers.get(id);
    if (marker) renamed.add(marker);
    else copyWord(spellings, id, renamed);
  }
  const vocabulary = modelVocabulary(renamed);
  const ids = renamed.idsIn(vocabulary);
  const [unigrams, backoffs] = [new Float32Array(ids.length), new Float32Array(ids.length)];
  ids.forEach((word, id) => {
    unigrams[word] = file.logProbabilities[id];
    backoffs[word] = file.backoffs[id];
  });
  return { vocabulary, ids, unigrams, backoffs };
}

function findOrAdd(
  { spellings, logProbabilities, backoffs }: FileUnigrams,
  marker: string,
): number {
  const ids = [marker, marker.toUpperCase()].map((spelling) => spellings.idOf(spelling));
  const found = ids.find((id) => id !== NO_WORD);
  if (found !== undefined) return found;
  logProbabilities.push(marker === BEGIN ? IMPOSSIBLE : MISSING_WORD);
  backoffs.push(0);
  return spellings.add(marker);
}
