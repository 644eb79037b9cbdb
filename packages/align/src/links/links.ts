import { FloatList, IntList } from '@noisy-channel/core';
import type { Links } from '@noisy-channel/corpus';

/** Collects the links of one pair after another. */
export class LinksBuilder {
  private readonly offsets: IntList = new IntList();
  private readonly source: IntList = new IntList();
  private readonly target: IntList = new IntList();
  private readonly confidence: FloatList = new FloatList();

  /** Pairs that were passed over get no links. */
  startPair(index: number): void {
    while (this.offsets.length <= index) this.offsets.push(this.source.length);
  }

  add(source: number, target: number, confidence: number): void {
    this.source.push(source);
    this.target.push(target);
    this.confidence.push(confidence);
  }

  finish(pairs: number): Required<Links> {
    this.startPair(pairs);
    return {
      offsets: this.offsets.toArray(),
      source: new Uint16Array(this.source.toArray()),
      target: new Uint16Array(this.target.toArray()),
      confidence: new Float32Array(this.confidence.toArray()),
    };
  }
}

const [SPACE, HYPHEN, LINE_FEED, ZERO] = Buffer.from(' -\n0');

/** One line of `i-j` for each pair. */
export function formatLinks({ offsets, source, target }: Links): Uint8Array {
  const text = new Uint8Array(12 * source.length + offsets.length);
  let end = 0;
  for (let pair = 0; pair + 1 < offsets.length; pair++) {
    for (let link = offsets[pair]; link < offsets[pair + 1]; link++) {
      if (link > offsets[pair]) text[end++] = SPACE;
      end = writeNumber(text, end, source[link]);
      text[end++] = HYPHEN;
      end = writeNumber(text, end, target[link]);
    }
    text[end++] = LINE_FEED;
  }
  return text.subarray(0, end);
}

function writeNumber(text: Uint8Array, start: number, value: number): number {
  const last = value < 10 ? start : writeNumber(text, start, (value / 10) | 0);
  text[last] = ZERO + (value % 10);
  return last + 1;
}

/** Positions count from 0. */
export interface Link {
  source: number;
  target: number;
  confidence?: number;
}

export function linksOfPair({ offsets, source, target, confidence }: Links, pair: number): Link[] {
  return Array.from({ length: offsets[pair + 1] - offsets[pair] }, (_, index) => {
    const link = offsets[pair] + index;
    return { source: source[link], target: target[link], confidence: confidence?.[link] };
  });
}
