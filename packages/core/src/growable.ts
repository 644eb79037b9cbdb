import { withRoom } from './typed-arrays.js';

// One class for each element type: V8 keeps type feedback per function, and a `push` that had seen
// several kinds of array would be slow for all of them.

/** A growable array of 32-bit integers. `values` is replaced when it grows. */
export class IntList {
  values: Int32Array = new Int32Array(16);
  length: number = 0;

  push(value: number): void {
    if (this.length === this.values.length) this.reserve(1);
    this.values[this.length++] = value;
  }

  /** Makes room for `extra` more values, so that a loop can write to `values` directly. */
  reserve(extra: number): Int32Array {
    return (this.values = withRoom(this.values, this.length + extra));
  }

  toArray(): Int32Array {
    return this.values.slice(0, this.length);
  }
}

/** A growable array of doubles. `values` is replaced when it grows. */
export class FloatList {
  values: Float64Array = new Float64Array(16);
  length: number = 0;

  push(value: number): void {
    if (this.length === this.values.length) this.values = withRoom(this.values, this.length + 1);
    this.values[this.length++] = value;
  }

  toArray(): Float64Array {
    return this.values.slice(0, this.length);
  }
}
