import { arrayOf, makePart, messageOf, partOf, type ModelPart } from '@noisy-channel/schema';
import { CodebooksInfo } from '@noisy-channel/schema/asr/v1/model';
import { pickColumns, type Matrix } from '../math/matrix.js';
import { BLOCK_FRAMES, Scorer, type Accumulator, type Emissions } from './emissions.js';
import { GaussianKernel } from './gaussian-kernel.js';
import { Gaussians } from './gaussians.js';

/** Some columns of the features, and the code words for them. */
export interface Codebook {
  columns: number[];
  /** One mixture of equal weights and variances, so that its best Gaussian is the nearest. */
  words: Gaussians;
}

/** Spread over each state's code words, so that none is impossible. */
const PRIOR_FRAMES = 10;

function sizeOf({ words }: Codebook): number {
  return words.mixtures.weights.length;
}

/** Finds frames' nearest code words, numbered through all codebooks in turn. */
class Quantizer {
  readonly streams: number;
  readonly codeCount: number;
  private readonly kernels: GaussianKernel[];
  /** A row of codes for each frame, filled up to a whole block. */
  private codes: Int32Array = new Int32Array(0);
  private features: Matrix | undefined;

  constructor(private readonly codebooks: readonly Codebook[]) {
    this.streams = codebooks.length;
    this.codeCount = codebooks.reduce((sum, codebook) => sum + sizeOf(codebook), 0);
    this.kernels = codebooks.map(({ words }) => new GaussianKernel(words.mixtures));
  }

  /** Training scores and then counts the same features, which are quantised only once. */
  quantize(features: Matrix): Int32Array {
    if (features === this.features) return this.codes;
    const frames = BLOCK_FRAMES * Math.ceil(features.rows / BLOCK_FRAMES);
    const codes = new Int32Array(frames * this.streams);
    let firstCode = 0;
    this.kernels.forEach((kernel, stream) => {
      kernel.load(pickColumns(features, this.codebooks[stream].columns));
      for (let frame = 0; frame < frames; frame++) {
        if (frame % BLOCK_FRAMES === 0) kernel.evaluate(0, frame / BLOCK_FRAMES);
        codes[frame * this.streams + stream] =
          firstCode + nearest(kernel.components, frame % BLOCK_FRAMES);
      }
      firstCode += sizeOf(this.codebooks[stream]);
    });
    this.features = features;
    return (this.codes = codes);
  }
}

function nearest(scores: Float32Array, lane: number): number {
  let best = lane;
  for (let at = lane, most = -Infinity; at < scores.length; at += 4) {
    if (scores[at] > most) most = scores[(best = at)];
  }
  return best >> 2;
}

class CodeScorer extends Scorer {
  private codes: Int32Array = new Int32Array(0);

  constructor(
    private readonly quantizer: Quantizer,
    private readonly logProbabilities: Float32Array,
  ) {
    super(logProbabilities.length / quantizer.codeCount);
  }

  protected prepare(features: Matrix): void {
    this.codes = this.quantizer.quantize(features);
  }

  protected scoreBlock(state: number, block: number): void {
    const { streams, codeCount } = this.quantizer;
    for (let lane = 0, at = block * BLOCK_FRAMES * streams; lane < BLOCK_FRAMES; lane++) {
      let sum = 0;
      for (const end = at + streams; at < end; at++) {
        sum += this.logProbabilities[state * codeCount + this.codes[at]];
      }
      this.scores[BLOCK_FRAMES * state + lane] = sum;
    }
  }
}

/** Vector quantisation: each state has a categorical distribution over each codebook. */
export class Codebooks implements Emissions {
  private quantizer: Quantizer | undefined;

  private constructor(
    private readonly codebooks: readonly Codebook[],
    private readonly logProbabilities: Float32Array,
  ) {}

  /** Every code word is as likely as any other: the flat start. */
  static flat(states: number, codebooks: readonly Codebook[]): Codebooks {
    const row = codebooks.flatMap((book) =>
      Array<number>(sizeOf(book)).fill(-Math.log(sizeOf(book))),
    );
    return new Codebooks(
      codebooks,
      new Float32Array(states * row.length).map((_, at) => row[at % row.length]),
    );
  }

  static fromPart(part: ModelPart): Codebooks {
    const codebooks = messageOf(part, CodebooksInfo).streams.map(({ columns }, stream) => ({
      columns,
      words: Gaussians.fromPart(partOf(part, `codebook${stream}`)),
    }));
    return new Codebooks(codebooks, arrayOf(part, 'logProbabilities', Float32Array));
  }

  toPart(): ModelPart {
    const { codebooks, logProbabilities } = this;
    return makePart(
      CodebooksInfo,
      { streams: codebooks.map(({ columns }) => ({ columns })) },
      { logProbabilities },
      Object.fromEntries(
        codebooks.map(({ words }, stream) => [`codebook${stream}`, words.toPart()]),
      ),
    );
  }

  scorer(): Scorer {
    this.quantizer ??= new Quantizer(this.codebooks);
    return new CodeScorer(this.quantizer, this.logProbabilities);
  }

  accumulator(): Accumulator {
    const quantizer = (this.quantizer ??= new Quantizer(this.codebooks));
    const { streams, codeCount } = quantizer;
    const counts = new Float64Array(this.logProbabilities.length);
    let codes: Int32Array = new Int32Array(0);
    return {
      load(features) {
        codes = quantizer.quantize(features);
      },
      add(state, frame, weight) {
        for (let at = frame * streams; at < (frame + 1) * streams; at++) {
          counts[state * codeCount + codes[at]] += weight;
        }
      },
      finish: () => counts,
    };
  }

  reestimate(counts: Float64Array): Codebooks {
    const logProbabilities = new Float32Array(counts.length);
    for (let start = 0; start < counts.length;) {
      for (const size of this.codebooks.map(sizeOf)) {
        const own = counts.subarray(start, start + size);
        const total = own.reduce((sum, count) => sum + count, PRIOR_FRAMES);
        logProbabilities.set(
          own.map((count) => Math.log((count + PRIOR_FRAMES / size) / total)),
          start,
        );
        start += size;
      }
    }
    return new Codebooks(this.codebooks, logProbabilities);
  }
}
