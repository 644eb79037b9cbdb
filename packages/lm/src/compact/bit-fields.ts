/** Room for `count` fields of `bits` bits, and one int more, so a read can always take two. */
export function newFields(count: number, bits: number): Int32Array {
  return new Int32Array(Math.floor((count * bits) / 32) + 2);
}

/** The field must still be zero. Fields are less than 32 bits wide. */
export function setField(fields: Int32Array, bits: number, index: number, value: number): void {
  const at = intOf(index, bits);
  const shift = Math.imul(index, bits) & 31;
  fields[at] |= value << shift;
  fields[at + 1] |= (value >>> 1) >>> (31 - shift);
}

export function getField(fields: Int32Array, bits: number, index: number): number {
  const at = intOf(index, bits);
  const shift = Math.imul(index, bits) & 31;
  return ((fields[at] >>> shift) | ((fields[at + 1] << 1) << (31 - shift))) & ((1 << bits) - 1);
}

/** `index * bits / 32`, without leaving 32 bits on the way. */
function intOf(index: number, bits: number): number {
  return (index >> 5) * bits + (((index & 31) * bits) >> 5);
}
