import { withRoom } from '@noisy-channel/core';
import { arrayOf, makePart, messageOf, type ModelPart } from '@noisy-channel/schema';
import { VocabularyInfo } from '@noisy-channel/schema/corpus/v1/vocabulary';

/** The id that look-ups give for a word that is not there. */
export const NO_WORD = -1;

/** FNV-1a, exposed so that a scanner can hash a word while it looks for the word's end. */
export const HASH_START: number = 0x811c9dc5 | 0;

export function hashByte(hash: number, byte: number): number {
  return Math.imul(hash ^ byte, 0x01000193);
}

function hashBytes(text: Uint8Array, start: number, end: number): number {
  let hash = HASH_START;
  for (let at = start; at < end; at++) hash = hashByte(hash, text[at]);
  return hash;
}

/**
 * Numbers words from 0 in the order in which they were added. It is three typed arrays, hash
 * table included, so it loads without per-word work and threads share one copy.
 */
export class Vocabulary {
  size: number = 0;
  /** Word `id` is `bytes` from `offsets[id]` up to `offsets[id + 1]`. Adding may replace both. */
  bytes: Uint8Array = new Uint8Array(256);
  offsets: Int32Array = new Int32Array(64);
  private slots: Int32Array = new Int32Array(64);
  /** Whether the arrays belong to a model part, and so must be copied before a change. */
  private borrowed: boolean = false;

  constructor(words: Iterable<string> = []) {
    for (const word of words) this.add(word);
  }

  static fromPart(part: ModelPart): Vocabulary {
    const vocabulary = new Vocabulary();
    vocabulary.size = messageOf(part, VocabularyInfo).words;
    vocabulary.bytes = arrayOf(part, 'bytes', Uint8Array);
    vocabulary.offsets = arrayOf(part, 'offsets', Int32Array);
    vocabulary.slots = arrayOf(part, 'slots', Int32Array);
    vocabulary.borrowed = true;
    return vocabulary;
  }

  /** The form for model files and for jobs' parameters. */
  toPart(): ModelPart {
    const { size, bytes, offsets, slots } = this;
    this.borrowed = true;
    return makePart(
      VocabularyInfo,
      { words: size },
      { bytes: bytes.subarray(0, offsets[size]), offsets: offsets.subarray(0, size + 1), slots },
    );
  }

  word(id: number): string {
    const { bytes, offsets } = this;
    const length = offsets[id + 1] - offsets[id];
    return Buffer.from(bytes.buffer, bytes.byteOffset + offsets[id], length).toString();
  }

  /** The word's id, or {@link NO_WORD}. */
  idOf(word: string): number {
    const text = Buffer.from(word);
    return this.find(text, 0, text.length);
  }

  /** The word's id, which is new if the word is. */
  add(word: string): number {
    const text = Buffer.from(word);
    return this.intern(text, 0, text.length);
  }

  /** {@link idOf} for a stretch of bytes. */
  find(
    text: Uint8Array,
    start: number,
    end: number,
    hash: number = hashBytes(text, start, end),
  ): number {
    return this.slots[this.probe(text, start, end, hash)] - 1;
  }

  /** {@link add} for a stretch of bytes. */
  intern(
    text: Uint8Array,
    start: number,
    end: number,
    hash: number = hashBytes(text, start, end),
  ): number {
    const id = this.find(text, start, end, hash);
    return id === NO_WORD ? this.append(text, start, end, hash) : id;
  }

  /** For each of this vocabulary's ids, the same word's id in `other`, or {@link NO_WORD}. */
  idsIn(other: Vocabulary): Int32Array {
    const { bytes, offsets } = this;
    return new Int32Array(this.size).map((_, id) =>
      other.find(bytes, offsets[id], offsets[id + 1]),
    );
  }

  private probe(text: Uint8Array, start: number, end: number, hash: number): number {
    const { slots, offsets, bytes } = this;
    const mask = slots.length - 1;
    const length = end - start;
    for (let slot = (hash ^ (hash >>> 15)) & mask; ; slot = (slot + 1) & mask) {
      const entry = slots[slot];
      if (entry === 0) return slot;
      const offset = offsets[entry - 1];
      if (offsets[entry] - offset !== length) continue;
      let same = 0;
      while (same < length && bytes[offset + same] === text[start + same]) same++;
      if (same === length) return slot;
    }
  }

  private append(text: Uint8Array, start: number, end: number, hash: number): number {
    if (this.borrowed) this.copyArrays();
    const id = this.size++;
    const offset = this.offsets[id];
    this.slots[this.probe(text, start, end, hash)] = id + 1;
    const bytes = (this.bytes = withRoom(this.bytes, offset + end - start));
    for (let at = start; at < end; at++) bytes[offset + at - start] = text[at];
    this.offsets = withRoom(this.offsets, id + 2);
    this.offsets[id + 1] = offset + end - start;
    if (2 * this.size > this.slots.length) this.rehash();
    return id;
  }

  private copyArrays(): void {
    this.bytes = this.bytes.slice();
    this.offsets = this.offsets.slice();
    this.slots = this.slots.slice();
    this.borrowed = false;
  }

  private rehash(): void {
    const { bytes, offsets } = this;
    this.slots = new Int32Array(2 * this.slots.length);
    for (let id = 0; id < this.size; id++) {
      const [start, end] = [offsets[id], offsets[id + 1]];
      this.slots[this.probe(bytes, start, end, hashBytes(bytes, start, end))] = id + 1;
    }
  }
}
