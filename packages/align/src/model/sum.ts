export function sum(values: Float32Array | Float64Array): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index];
  return total;
}

/** The column sums of a matrix whose rows lie end to end. */
export function sumRows(values: Float32Array, width: number): Float32Array {
  const sums = new Float64Array(width);
  for (let index = 0; index < values.length; index++) sums[index % width] += values[index];
  return new Float32Array(sums);
}
