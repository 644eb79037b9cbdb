import { element } from './dom.js';

const COLUMNS = 800;
const BANDS = 128;
const WINDOW = 256;
const RANGE_DECIBELS = 60;

/** Time from left to right, frequency upwards, and louder darker. */
export function spectrogram(samples: Float32Array): HTMLCanvasElement {
  const decibels = new Float32Array(BANDS * COLUMNS);
  for (let column = 0; column < COLUMNS; column++) {
    const frame = frameAround(samples, Math.round(((column + 0.5) * samples.length) / COLUMNS));
    for (let band = 0; band < BANDS; band++) {
      decibels[(BANDS - 1 - band) * COLUMNS + column] = 10 * Math.log10(1e-10 + power(frame, band));
    }
  }
  const floor = decibels.reduce((most, value) => Math.max(most, value), -40) - RANGE_DECIBELS;
  const image = new ImageData(COLUMNS, BANDS);
  decibels.forEach((value, pixel) => {
    const level = Math.max(0, value - floor) / RANGE_DECIBELS;
    image.data.set([250 - 300 * level, 250 - 250 * level, 255 - 170 * level, 255], 4 * pixel);
  });
  const canvas = element('canvas', { width: COLUMNS, height: BANDS });
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return canvas;
}

/** The differences of the samples, which lifts the high bands, under a Hann window. */
function frameAround(samples: Float32Array, middle: number): Float32Array {
  return new Float32Array(WINDOW).map((_, index) => {
    const at = middle - WINDOW / 2 + index;
    if (at < 1 || at >= samples.length) return 0;
    return (samples[at] - samples[at - 1]) * Math.sin((Math.PI * index) / WINDOW) ** 2;
  });
}

/** One band's power, by Goertzel's recurrence. */
function power(frame: Float32Array, band: number): number {
  const coefficient = 2 * Math.cos((Math.PI * band) / BANDS);
  let last = 0;
  let before = 0;
  for (let index = 0; index < WINDOW; index++) {
    const next = frame[index] + coefficient * last - before;
    before = last;
    last = next;
  }
  return Math.abs(last * last + before * before - coefficient * last * before);
}
