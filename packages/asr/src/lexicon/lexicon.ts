import { NO_WORD, Vocabulary } from '@noisy-channel/corpus';
import { arrayOf, makePart, messageOf, partOf, type ModelPart } from '@noisy-channel/schema';
import { LexiconInfo } from '@noisy-channel/schema/asr/v1/model';

export interface Pronunciation {
  word: string;
  phones: readonly string[];
  /** Its weight among the word's pronunciations. The default is 1. */
  probability?: number;
}

interface LexiconArrays {
  firstPronunciation: Int32Array;
  firstPhone: Int32Array;
  phones: Uint16Array;
  logProbabilities: Float32Array;
}

/** The form in which spellings that differ only in letter case or in Unicode form are equal. */
export function foldCase(word: string): string {
  return word.toUpperCase().toLowerCase().normalize();
}

function groupByWord(pronunciations: Iterable<Pronunciation>): Map<string, Pronunciation[]> {
  const byWord = new Map<string, Pronunciation[]>();
  for (const entry of pronunciations) {
    const known = byWord.get(entry.word);
    if (!known) byWord.set(entry.word, [entry]);
    else if (known.every(({ phones }) => phones.join(' ') !== entry.phones.join(' ')))
      known.push(entry);
  }
  return byWord;
}

/** Words and the ways in which they are said. A word with no phones is a silence. */
export class Lexicon {
  private byFoldedCase: Map<string, number[]> | undefined;

  constructor(
    readonly words: Vocabulary,
    readonly phoneNames: readonly string[],
    readonly arrays: LexiconArrays,
  ) {}

  static of(pronunciations: Iterable<Pronunciation>): Lexicon {
    const byWord = groupByWord(pronunciations);
    const phoneIds = new Map<string, number>();
    const [firstPronunciation, firstPhone] = [[0], [0]];
    const phones: number[] = [];
    const logProbabilities: number[] = [];
    for (const entries of byWord.values()) {
      for (const entry of entries) {
        for (const name of entry.phones) {
          phones.push(phoneIds.get(name) ?? phoneIds.set(name, phoneIds.size).size - 1);
        }
        firstPhone.push(phones.length);
        logProbabilities.push(Math.log(entry.probability ?? 1));
      }
      firstPronunciation.push(logProbabilities.length);
    }
    return new Lexicon(new Vocabulary(byWord.keys()), [...phoneIds.keys()], {
      firstPronunciation: Int32Array.from(firstPronunciation),
      firstPhone: Int32Array.from(firstPhone),
      phones: Uint16Array.from(phones),
      logProbabilities: Float32Array.from(logProbabilities),
    });
  }

  static fromPart(part: ModelPart): Lexicon {
    return new Lexicon(
      Vocabulary.fromPart(partOf(part, 'words')),
      messageOf(part, LexiconInfo).phones,
      {
        firstPronunciation: arrayOf(part, 'firstPronunciation', Int32Array),
        firstPhone: arrayOf(part, 'firstPhone', Int32Array),
        phones: arrayOf(part, 'phones', Uint16Array),
        logProbabilities: arrayOf(part, 'logProbabilities', Float32Array),
      },
    );
  }

  toPart(): ModelPart {
    const { phoneNames, arrays, words } = this;
    return makePart(
      LexiconInfo,
      { phones: [...phoneNames] },
      { ...arrays },
      { words: words.toPart() },
    );
  }

  *[Symbol.iterator](): Generator<Pronunciation> {
    const { firstPronunciation: first, logProbabilities } = this.arrays;
    for (let id = 0; id < this.words.size; id++) {
      const word = this.words.word(id);
      for (let at = first[id]; at < first[id + 1]; at++)
        yield { word, phones: this.phonesOf(at), probability: Math.exp(logProbabilities[at]) };
    }
  }

  /** The word as it is spelled or, failing that, its spellings in other letter cases. */
  find(word: string): readonly number[] {
    const id = this.words.idOf(word);
    if (id !== NO_WORD) return [id];
    this.byFoldedCase ??= this.foldAll();
    return this.byFoldedCase.get(foldCase(word)) ?? [];
  }

  /** The number of each of a word's pronunciations, with its phones in any letter case as one text. */
  spell(word: number): [number, string][] {
    const first = this.arrays.firstPronunciation;
    return Array.from({ length: first[word + 1] - first[word] }, (_, index) => {
      const at = first[word] + index;
      return [at, foldCase(this.phonesOf(at).join(' '))];
    });
  }

  private phonesOf(pronunciation: number): string[] {
    const { firstPhone, phones } = this.arrays;
    const names: string[] = [];
    for (let at = firstPhone[pronunciation]; at < firstPhone[pronunciation + 1]; at++)
      names.push(this.phoneNames[phones[at]]);
    return names;
  }

  private foldAll(): Map<string, number[]> {
    const byFoldedCase = new Map<string, number[]>();
    for (let id = 0; id < this.words.size; id++) {
      const folded = foldCase(this.words.word(id));
      byFoldedCase.set(folded, [...(byFoldedCase.get(folded) ?? []), id]);
    }
    return byFoldedCase;
  }
}
