import { arrayOf, makePart, messageOf, type ModelPart } from '@noisy-channel/schema';
import { CompactLevelInfo } from '@noisy-channel/schema/lm/v1/language_model';
import { getField, newFields, setField } from './bit-fields.js';
import { quantise } from './quantise.js';
import { RisingSequence } from './rising-sequence.js';

/** The n-grams of one length in the order of a trie. A weight is NaN where one is no state. */
export interface TrieLevel {
  starts: Int32Array;
  words: Int32Array;
  logProbabilities: Float32Array;
  backoffs: Float32Array;
}

export function compactLevelPart(level: TrieLevel, wordCount: number): ModelPart {
  const wordBits = 32 - Math.clz32(wordCount - 1);
  const words = newFields(level.words.length, wordBits);
  level.words.forEach((word, node) => {
    setField(words, wordBits, node, word);
  });
  const { lowBits, lows, highs, samples } = RisingSequence.of(level.starts);
  const [probabilities, backoffs] = [level.logProbabilities, level.backoffs].map(quantise);
  return makePart(
    CompactLevelInfo,
    { wordBits, lowBits },
    {
      words,
      probabilityCodes: probabilities.codes,
      probabilities: probabilities.values,
      backoffCodes: backoffs.codes,
      backoffs: backoffs.values,
      startLows: lows,
      startHighs: highs,
      startSamples: samples,
    },
  );
}

/** The nodes of one length, numbered from 0. */
export class CompactLevel {
  /** For each node of the length below, its first child here. */
  readonly starts: RisingSequence;
  private readonly wordBits: number;
  private readonly words: Int32Array;
  private readonly probabilityCodes: Uint8Array;
  private readonly probabilities: Float32Array;
  private readonly backoffCodes: Uint8Array;
  private readonly backoffs: Float32Array;

  constructor(part: ModelPart) {
    const { wordBits, lowBits } = messageOf(part, CompactLevelInfo);
    const ints = (name: string): Int32Array => arrayOf(part, name, Int32Array);
    this.starts = new RisingSequence(
      lowBits,
      ints('startLows'),
      ints('startHighs'),
      ints('startSamples'),
    );
    this.wordBits = wordBits;
    this.words = ints('words');
    this.probabilityCodes = arrayOf(part, 'probabilityCodes', Uint8Array);
    this.probabilities = arrayOf(part, 'probabilities', Float32Array);
    this.backoffCodes = arrayOf(part, 'backoffCodes', Uint8Array);
    this.backoffs = arrayOf(part, 'backoffs', Float32Array);
  }

  word(node: number): number {
    return getField(this.words, this.wordBits, node);
  }

  logProbability(node: number): number {
    return this.probabilities[this.probabilityCodes[node]];
  }

  isState(node: number): boolean {
    return node < this.backoffCodes.length && this.backoffCodes[node] !== 0;
  }

  backoffWeight(node: number): number {
    return this.isState(node) ? this.backoffs[this.backoffCodes[node]] : 0;
  }

  /** The child of a node of the length below, or -1. */
  find(parent: number, word: number): number {
    let low = this.starts.at(parent);
    for (let high = this.starts.following; low < high;) {
      const middle = (low + high) >> 1;
      const found = this.word(middle);
      if (found === word) return middle;
      if (found < word) low = middle + 1;
      else high = middle;
    }
    return -1;
  }
}
