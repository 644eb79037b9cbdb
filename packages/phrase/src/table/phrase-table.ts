import { NoisyError, sharedArray, type Stored } from '@noisy-channel/core';
import { arrayOf, makePart, messageOf, type ModelPart } from '@noisy-channel/schema';
import { PhraseTableInfo } from '@noisy-channel/schema/phrase/v1/table';
import { eachTableArray, hashPhrase, type TableArrays, type TableShape } from './table-arrays.js';

/** What {@link PhraseTable.find} gives for a phrase that is not there. */
export const NO_PHRASE = -1;

/**
 * Source phrases and their scored translations, called entries. Phrases lie in the order of their
 * hashes, so a look-up reads one short bucket and pieces made side by side simply join up.
 */
export class PhraseTable implements TableShape {
  readonly scoreColumns: number;
  readonly reorderingColumns: number;
  readonly countColumns: number;
  readonly maxSourceLength: number;
  private readonly bucketShift: number;

  private constructor(
    info: PhraseTableInfo,
    readonly arrays: TableArrays,
    private readonly buckets: Int32Array,
  ) {
    this.scoreColumns = info.scoreColumns;
    this.reorderingColumns = info.reorderingColumns;
    this.countColumns = info.countColumns;
    this.maxSourceLength = info.maxSourceLength;
    this.bucketShift = shiftFor(buckets);
  }

  static fromPart(part: ModelPart): PhraseTable {
    const arrays = eachTableArray((name, type) => arrayOf(part, name, type));
    const buckets = arrayOf(part, 'buckets', Int32Array);
    return new PhraseTable(messageOf(part, PhraseTableInfo), arrays, buckets);
  }

  /** Joins pieces that cover rising ranges of hashes. Only one of them is loaded at a time. */
  static join(shape: TableShape, pieces: readonly Stored<TableArrays>[]): PhraseTable {
    const arrays = concatenatePieces(pieces);
    const { buckets, maxSourceLength } = indexPhrases(arrays);
    return new PhraseTable({ ...shape, maxSourceLength }, arrays, buckets);
  }

  toPart(): ModelPart {
    return makePart(PhraseTableInfo, this, { ...this.arrays, buckets: this.buckets });
  }

  get phraseCount(): number {
    return this.arrays.entryOffsets.length - 1;
  }

  get entryCount(): number {
    return this.arrays.targetOffsets.length - 1;
  }

  /** The source phrase made of `words` from `start` up to `end`, or {@link NO_PHRASE}. */
  find(words: Int32Array, start: number = 0, end: number = words.length): number {
    const { sourceOffsets, sourceWords } = this.arrays;
    const bucket = hashPhrase(words, start, end) >>> this.bucketShift;
    const length = end - start;
    for (let phrase = this.buckets[bucket]; phrase < this.buckets[bucket + 1]; phrase++) {
      const offset = sourceOffsets[phrase];
      if (sourceOffsets[phrase + 1] - offset !== length) continue;
      let same = 0;
      while (same < length && sourceWords[offset + same] === words[start + same]) same++;
      if (same === length) return phrase;
    }
    return NO_PHRASE;
  }

  /** A phrase's entries are those from `firstEntry(phrase)` up to `firstEntry(phrase + 1)`. */
  firstEntry(phrase: number): number {
    return this.arrays.entryOffsets[phrase];
  }

  sourceOf(phrase: number): Int32Array {
    const { sourceOffsets, sourceWords } = this.arrays;
    return sourceWords.subarray(sourceOffsets[phrase], sourceOffsets[phrase + 1]);
  }

  targetOf(entry: number): Int32Array {
    const { targetOffsets, targetWords } = this.arrays;
    return targetWords.subarray(targetOffsets[entry], targetOffsets[entry + 1]);
  }

  /** Source and target positions in turn, counted from the start of each phrase. */
  linksOf(entry: number): Uint8Array {
    const { linkOffsets, links } = this.arrays;
    return links.subarray(linkOffsets[entry], linkOffsets[entry + 1]);
  }

  score(entry: number, column: number): number {
    return this.arrays.scores[entry * this.scoreColumns + column];
  }

  /** As in Moses, an entry without reordering scores has 0 for each. */
  reorderingScore(entry: number, column: number): number {
    const columns = this.reorderingColumns;
    return columns === 0 ? 0 : this.arrays.reordering[entry * columns + column];
  }
}

function concatenatePieces(pieces: readonly Stored<TableArrays>[]): TableArrays {
  const lengths = pieces.map((piece) => {
    const arrays = Object.entries(piece.load()) as [string, ArrayLike<number>][];
    return new Map(arrays.map(([name, { length }]) => [name, length - sharedEnds(name)]));
  });
  const whole = eachTableArray((name, type) => {
    const length = lengths.reduce((sum, piece) => sum + (piece.get(name) ?? 0), sharedEnds(name));
    if (length < 2 ** 31) return sharedArray(type, length);
    throw new NoisyError('limit', 'the phrase table is too large. Prune it further.');
  });
  const filled = new Map<string, number>();
  for (const stored of pieces) {
    const piece = stored.load();
    for (const name of Object.keys(whole) as (keyof TableArrays)[]) {
      const at = filled.get(name) ?? 0;
      if (sharedEnds(name)) appendOffsets(whole[name] as Int32Array, piece[name] as Int32Array, at);
      else whole[name].set(piece[name], at);
      filled.set(name, at + piece[name].length - sharedEnds(name));
    }
  }
  return whole;
}

/** One piece's last offset is also the next one's first. */
function sharedEnds(name: string): number {
  return name.endsWith('Offsets') ? 1 : 0;
}

function appendOffsets(whole: Int32Array, piece: Int32Array, at: number): void {
  const base = whole[at];
  for (let index = 1; index < piece.length; index++) whole[at + index] = base + piece[index];
}

function indexPhrases({ sourceOffsets, sourceWords }: TableArrays): {
  buckets: Int32Array;
  maxSourceLength: number;
} {
  const phrases = sourceOffsets.length - 1;
  const buckets = sharedArray(Int32Array, 2 ** Math.floor(Math.log2(Math.max(phrases, 2))) + 1);
  const shift = shiftFor(buckets);
  let maxSourceLength = 0;
  for (let phrase = 0; phrase < phrases; phrase++) {
    const start = sourceOffsets[phrase];
    const end = sourceOffsets[phrase + 1];
    buckets[(hashPhrase(sourceWords, start, end) >>> shift) + 1]++;
    maxSourceLength = Math.max(maxSourceLength, end - start);
  }
  for (let bucket = 1; bucket < buckets.length; bucket++) buckets[bucket] += buckets[bucket - 1];
  return { buckets, maxSourceLength };
}

function shiftFor(buckets: Int32Array): number {
  return Math.clz32(buckets.length - 1) + 1;
}
