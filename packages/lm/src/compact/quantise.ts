/** Code 0 stands for NaN. */
const LEVELS = 255;
const MOST_SAMPLED = 2 ** 18;
const ROUNDS = 30;

export interface Quantised {
  codes: Uint8Array;
  /** What each code stands for. */
  values: Float32Array;
}

/** A byte for each value, with levels placed by Lloyd's algorithm. */
export function quantise(values: Float32Array): Quantised {
  const levels = placeLevels(sampleOf(values));
  const bounds = new Float64Array(LEVELS + 1).fill(Infinity);
  for (let level = 1; level < levels.length; level++) {
    bounds[level] = (levels[level - 1] + levels[level]) / 2;
  }
  const codes = new Uint8Array(values.length);
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    let level = 0;
    for (let step = 128; step > 0; step >>= 1)
      level += step * Number(bounds[level + step] <= value);
    codes[index] = Number.isNaN(value) ? 0 : level + 1;
  }
  return { codes, values: Float32Array.of(NaN, ...levels) };
}

/** Sorted, and with both extremes. */
function sampleOf(values: Float32Array): Float64Array {
  const stride = Math.ceil(values.length / MOST_SAMPLED);
  const sample: number[] = [];
  let [least, most, seen] = [Infinity, -Infinity, 0];
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (Number.isNaN(value)) continue;
    least = Math.min(least, value);
    most = Math.max(most, value);
    if (seen++ % stride === 0) sample.push(value);
  }
  if (seen > 0) sample.push(least, most);
  return Float64Array.from(sample).sort();
}

function placeLevels(sample: Float64Array): Float64Array {
  const distinct = sample.filter((value, index) => index === 0 || value !== sample[index - 1]);
  if (distinct.length <= LEVELS) return distinct;
  // Frequent n-grams have the rare, high values, so the levels start out spread by the root of the
  // gaps: between even steps and even shares.
  const reach = new Float64Array(distinct.length);
  for (let index = 1; index < distinct.length; index++) {
    reach[index] = reach[index - 1] + Math.sqrt(distinct[index] - distinct[index - 1]);
  }
  let at = 0;
  const levels = new Float64Array(LEVELS).map((_, level) => {
    const goal = (reach[reach.length - 1] * level) / (LEVELS - 1);
    while (at < reach.length - 1 && reach[at] < goal) at++;
    return distinct[at];
  });
  for (let round = 0; round < ROUNDS; round++) moveToMeans(levels, sample);
  return levels;
}

function moveToMeans(levels: Float64Array, sample: Float64Array): void {
  for (let level = 0, at = 0; level < levels.length; level++) {
    const bound = level + 1 < levels.length ? (levels[level] + levels[level + 1]) / 2 : Infinity;
    const start = at;
    let sum = 0;
    while (at < sample.length && sample[at] <= bound) sum += sample[at++];
    if (at > start) levels[level] = sum / (at - start);
  }
}
