import { countSentences, type AlignedShard, type Sentences } from '@noisy-channel/corpus';
import { hashPhrase } from '../table/table-arrays.js';
import { PartitionedRecords, RecordWriter } from './records.js';
import { ORIENTATIONS, SentenceLinks } from './sentence-links.js';

/** A link's confidence is stored as a whole number up to this, so that sums are exact. */
export const FULL_CONFIDENCE = 127;

export interface Extraction {
  maxLength: number;
  orientsOverGaps: boolean;
  partitions: number;
}

/**
 * Every phrase pair that is consistent with the links (Och and Ney 2004), partitioned by target
 * phrase. A record is three fields (target words, source words, links) and two numbers (both
 * orientations, and the least confidence of a link).
 */
export function extractPhrases(
  shard: AlignedShard,
  extraction: Extraction,
): (Uint8Array | undefined)[] {
  const extractor = new Extractor(shard, extraction);
  for (let pair = 0; pair < countSentences(shard.source); pair++) extractor.extract(pair);
  return extractor.records.toArrays();
}

class Extractor {
  private readonly sentence: SentenceLinks;
  private readonly source: EncodedSentences;
  private readonly target: EncodedSentences;
  private readonly maxLength: number;
  private readonly orientsOverGaps: boolean;
  readonly records: PartitionedRecords;

  constructor(shard: AlignedShard, { maxLength, orientsOverGaps, partitions }: Extraction) {
    this.maxLength = maxLength;
    this.orientsOverGaps = orientsOverGaps;
    this.records = new PartitionedRecords(partitions);
    this.sentence = new SentenceLinks(shard);
    this.source = new EncodedSentences(shard.source);
    this.target = new EncodedSentences(shard.target);
  }

  extract(pair: number): void {
    this.sentence.moveTo(pair);
    this.source.moveTo(pair);
    this.target.moveTo(pair);
    for (let first = 0; first < this.sentence.sourceLength; first++) this.extractFrom(first);
  }

  private extractFrom(first: number): void {
    const { sentence, maxLength } = this;
    const { firstLink, links } = sentence;
    let low = sentence.targetLength;
    let high = -1;
    for (let last = first; last < Math.min(first + maxLength, sentence.sourceLength); last++) {
      if (firstLink[last] < firstLink[last + 1]) {
        low = Math.min(low, links.target[firstLink[last]]);
        high = Math.max(high, links.target[firstLink[last + 1] - 1]);
      }
      if (high - low >= maxLength) return;
      if (high >= 0 && sentence.staysWithin(low, high, first, last)) {
        this.widenTarget(first, last, low, high);
      }
    }
  }

  /** The target phrase may take in unlinked words at either end. */
  private widenTarget(first: number, last: number, low: number, high: number): void {
    const { lastSource, targetLength } = this.sentence;
    for (let start = low; start >= 0 && (start === low || lastSource[start] < 0); start--) {
      const limit = Math.min(start + this.maxLength, targetLength);
      if (high >= limit) return;
      for (let end = high; end < limit && (end === high || lastSource[end] < 0); end++) {
        this.write(first, last, start, end);
      }
    }
  }

  private write(first: number, last: number, targetFirst: number, targetLast: number): void {
    const { sentence } = this;
    const { firstLink, links } = sentence;
    const writer = this.records.writerFor(this.target.hash(targetFirst, targetLast));
    this.target.write(writer, targetFirst, targetLast);
    this.source.write(writer, first, last);
    writer.number(2 * (firstLink[last + 1] - firstLink[first]));
    let confidence = 1;
    for (let link = firstLink[first]; link < firstLink[last + 1]; link++) {
      writer.number(links.source[link] - first);
      writer.number(links.target[link] - targetFirst);
      if (links.confidence) confidence = Math.min(confidence, links.confidence[link]);
    }
    const backward = this.orientation(targetFirst - 1, first - 1, last + 1, -1);
    const forward = this.orientation(targetLast + 1, last + 1, first - 1, 1);
    writer.number(backward * ORIENTATIONS + forward);
    writer.number(Math.round(confidence * FULL_CONFIDENCE));
  }

  private orientation(target: number, sameSide: number, otherSide: number, step: number): number {
    return this.orientsOverGaps
      ? this.sentence.orientationOverGaps(target, sameSide, otherSide, step)
      : this.sentence.orientation(target, sameSide, otherSide);
  }
}

/** A shard's words as varints, from which phrases are copied. */
class EncodedSentences {
  private readonly encoded: RecordWriter = new RecordWriter();
  private readonly byteOffsets: Int32Array;
  private start: number = 0;

  constructor(private readonly sentences: Sentences) {
    const { tokens } = sentences;
    this.byteOffsets = new Int32Array(tokens.length + 1);
    for (let at = 0; at < tokens.length; at++) {
      this.encoded.number(tokens[at]);
      this.byteOffsets[at + 1] = this.encoded.length;
    }
  }

  moveTo(sentence: number): void {
    this.start = this.sentences.offsets[sentence];
  }

  hash(first: number, last: number): number {
    return hashPhrase(this.sentences.tokens, this.start + first, this.start + last + 1);
  }

  write(writer: RecordWriter, first: number, last: number): void {
    const { byteOffsets, start } = this;
    writer.field(this.encoded.bytes, byteOffsets[start + first], byteOffsets[start + last + 1]);
  }
}
