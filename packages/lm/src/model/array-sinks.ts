import { sharedArray, type Store, type Stored } from '@noisy-channel/core';
import type { StreamedArray } from '@noisy-channel/schema';

/** An array of known length that is made in pieces, in any order. */
export interface ArraySink<Result> {
  /** `fill` gets zeroes, and its result is passed on. */
  write<T>(start: number, length: number, fill: (piece: Int32Array) => T): T;
  finish(): Result;
}

export function memorySink(total: number): ArraySink<Int32Array> {
  const whole = sharedArray(Int32Array, total);
  return {
    write: (start, length, fill) => fill(whole.subarray(start, start + length)),
    finish: () => whole,
  };
}

/** Keeps the pieces in a store until they are streamed, which can be done once. */
export function storeSink(total: number, store: Store): ArraySink<StreamedArray> {
  const stored: { start: number; piece: Stored<Int32Array> }[] = [];
  function* pieces(): Generator<Int32Array> {
    for (const { piece } of stored.sort((left, right) => left.start - right.start)) {
      yield piece.load();
      piece.release();
    }
  }
  return {
    write(start, length, fill) {
      const piece = new Int32Array(length);
      const result = fill(piece);
      if (length > 0) stored.push({ start, piece: store.put(piece) });
      return result;
    },
    finish: () => ({ type: 'Int32Array', length: total, pieces }),
  };
}
