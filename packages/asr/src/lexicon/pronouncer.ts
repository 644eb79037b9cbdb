import { NoisyError } from '@noisy-channel/core';
import { listSome } from '../messages.js';
import { SPECIAL_PHONES } from '../model/phones.js';
import { foldCase, type Lexicon } from './lexicon.js';

/** A pronunciation in a model's own phones. */
export interface Spoken {
  phones: number[];
  logProbability: number;
}

const NO_PHONE = -1;

/** A lexicon in terms of an acoustic model's phones. */
export class Pronouncer {
  /** The model's number for each of the lexicon's phones. */
  private readonly phoneIds: number[];

  constructor(
    readonly lexicon: Lexicon,
    modelPhones: readonly string[],
  ) {
    // Letter case tells phones apart in some alphabets, so it is ignored only as a last resort.
    const folded = modelPhones.map(foldCase);
    this.phoneIds = lexicon.phoneNames.map((name) =>
      modelPhones.includes(name) ? modelPhones.indexOf(name) : folded.indexOf(foldCase(name)),
    );
    if (this.phoneIds.every((id) => id === NO_PHONE)) {
      throw new NoisyError(
        'bad-input',
        `the lexicon's phones (${listSome(lexicon.phoneNames, 5)}) are not the model's (${listSome(modelPhones.slice(SPECIAL_PHONES.length), 5)}). Use a lexicon like the one that the model was trained with.`,
      );
    }
  }

  /** The lexicon's phones that the model lacks. Pronunciations with any of them are left out. */
  get missingPhones(): string[] {
    return this.lexicon.phoneNames.filter((_, phone) => this.phoneIds[phone] === NO_PHONE);
  }

  /** The pronunciations of the lexicon's words of these numbers. */
  pronounceIds(words: readonly number[]): Spoken[] {
    const { firstPronunciation, firstPhone, phones, logProbabilities } = this.lexicon.arrays;
    const found: Spoken[] = [];
    for (const word of words) {
      for (let at = firstPronunciation[word]; at < firstPronunciation[word + 1]; at++) {
        const own: number[] = [];
        for (let next = firstPhone[at]; next < firstPhone[at + 1]; next++)
          own.push(this.phoneIds[phones[next]]);
        if (!own.includes(NO_PHONE))
          found.push({ phones: own, logProbability: logProbabilities[at] });
      }
    }
    return found;
  }

  pronounce(word: string): Spoken[] {
    return this.pronounceIds(this.lexicon.find(word));
  }
}
