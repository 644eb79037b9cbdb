import { getField, newFields, setField } from './bit-fields.js';

const SAMPLE_BITS = 5;

/** Integers that never fall, in Elias-Fano form: about three bits each if they rise slowly. */
export class RisingSequence {
  /** The value after the one that `at` gave last. */
  following: number = 0;

  constructor(
    readonly lowBits: number,
    readonly lows: Int32Array,
    readonly highs: Int32Array,
    readonly samples: Int32Array,
  ) {}

  static of(values: Int32Array): RisingSequence {
    const last = values[values.length - 1];
    const lowBits = Math.max(0, 31 - Math.clz32(last / values.length));
    const lows = newFields(values.length, lowBits);
    const highs = newFields(values.length + (last >> lowBits), 1);
    const samples = new Int32Array((values.length >> SAMPLE_BITS) + 1);
    for (let index = 0; index < values.length; index++) {
      const bit = index + (values[index] >> lowBits);
      setField(lows, lowBits, index, values[index] & ((1 << lowBits) - 1));
      setField(highs, 1, bit, 1);
      if (index % (1 << SAMPLE_BITS) === 0) samples[index >> SAMPLE_BITS] = bit;
    }
    return new RisingSequence(lowBits, lows, highs, samples);
  }

  /** Any value but the last. Sets {@link following}. */
  at(index: number): number {
    const { highs } = this;
    const sample = this.samples[index >> SAMPLE_BITS];
    let place = sample >> 5;
    let bits = highs[place] & (-1 << sample);
    let skip = index & ((1 << SAMPLE_BITS) - 1);
    for (let ones = countOnes(bits); ones <= skip; ones = countOnes(bits)) {
      skip -= ones;
      bits = highs[++place];
    }
    for (; skip > 0; skip--) bits &= (bits - 1) | 0;
    const value = this.valueAt(index, place, bits);
    for (bits &= (bits - 1) | 0; bits === 0;) bits = highs[++place];
    this.following = this.valueAt(index + 1, place, bits);
    return value;
  }

  /** The index, below `count`, of the last value that is at most `value`. */
  lastAtMost(value: number, count: number): number {
    let low = 0;
    for (let high = count - 1; low < high;) {
      const middle = (low + high + 1) >> 1;
      if (this.at(middle) <= value) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  private valueAt(index: number, place: number, bits: number): number {
    const high = 32 * place + 31 - Math.clz32(bits & ((~bits + 1) | 0)) - index;
    return (high << this.lowBits) | getField(this.lows, this.lowBits, index);
  }
}

function countOnes(bits: number): number {
  bits = (bits - ((bits >>> 1) & 0x55555555)) | 0;
  bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
  return Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
