import { Random } from '@noisy-channel/core';
import { FERTILITIES, MOST_OFFSET, OFFSETS, type Model3Tables } from '../model/model3-tables.js';
import { emptyTallies } from '../model/tallies.js';
import { other, type Side } from '../sides.js';
import { strideOf, type Grid, type PairView } from './grid.js';
import { runHmm } from './hmm.js';
import type { Inference } from './infer.js';

const BURN_IN_SWEEPS = 1;
const SWEEPS = 6;

/**
 * Model 3's E-step (Brown et al. 1993, equation 32) by Gibbs sampling, from the HMM's best links.
 * A pair's chain is seeded by its lengths, so its links do not depend on the text around it.
 */
export function runModel3(inference: Inference, sweeps: number = SWEEPS): void {
  const { model, grid } = inference;
  const ratios = grid.cells.slice();
  const { nullProbability } = model.recipe;
  const nullRatios = grid.nulls.map((odds) =>
    odds.map((value) => value * (1 / nullProbability - 1)),
  );
  runHmm(inference);
  for (const side of model.generated) {
    const sampler = new Sampler(inference, side, ratios, nullRatios[side]);
    for (const pair of grid.pairs) sampler.run(pair, sweeps);
  }
}

/** One direction's chain. Within a pair, NULL is the choice after the last given word. */
class Sampler {
  private readonly grid: Grid;
  private readonly tables: Model3Tables;
  private readonly fertilityCounts: Float32Array;
  private readonly distortionCounts: Float32Array;
  private givens: Int32Array = new Int32Array(0);
  private links: Int32Array = new Int32Array(0);
  private fertilities: Int32Array = new Int32Array(0);
  /** For each choice, the factor by which one more word changes the fertility terms. */
  private gains: Float64Array = new Float64Array(0);
  /** For each generated word and choice: translation times distortion, and the summed posterior. */
  private scores: Float64Array = new Float64Array(0);
  private posteriors: Float64Array = new Float64Array(0);
  /** For each given word, the sum of its distortion weights. */
  private spreads: Float64Array = new Float64Array(0);

  constructor(
    { model, grid, tallies = emptyTallies(model) }: Inference,
    private readonly side: Side,
    private readonly ratios: Float32Array,
    private readonly nullRatios: Float32Array,
  ) {
    this.grid = grid;
    this.tables = model.model3[side];
    this.fertilityCounts = tallies.sides[other(side)].fertility;
    this.distortionCounts = tallies.sides[side].distortion;
  }

  run(pair: PairView, sweeps: number): void {
    const { grid, side } = this;
    const start = pair.starts[other(side)];
    this.givens = grid.text[other(side)].tokens.subarray(start, start + pair.lengths[other(side)]);
    this.score(pair);
    this.startFromHmm(pair);
    const random = new Random(this.givens.length, pair.lengths[side]);
    for (let sweep = -BURN_IN_SWEEPS; sweep < sweeps; sweep++) {
      const share = sweep < 0 ? 0 : 1 / sweeps;
      for (let word = 0; word < this.links.length; word++) this.redraw(word, random, share);
      this.countFertilities(share);
    }
    this.finish(pair);
  }

  private offset(given: number, word: number): number {
    const diagonal = ((given + 0.5) * this.links.length) / this.givens.length;
    return Math.max(0, Math.min(OFFSETS - 1, word - Math.floor(diagonal) + MOST_OFFSET));
  }

  private cellOf(pair: PairView, given: number, word: number): number {
    const { side } = this;
    return pair.cell + side + word * strideOf(pair, side) + given * strideOf(pair, other(side));
  }

  private score(pair: PairView): void {
    const [givens, words] = [this.givens.length, pair.lengths[this.side]];
    const { distortion } = this.tables;
    this.links = new Int32Array(words);
    this.spreads = new Float64Array(givens);
    this.scores = new Float64Array(words * (givens + 1));
    this.posteriors = new Float64Array(words * (givens + 1));
    for (let given = 0; given < givens; given++) {
      let spread = 0;
      for (let word = 0; word < words; word++) spread += distortion[this.offset(given, word)];
      this.spreads[given] = spread;
      for (let word = 0; word < words; word++) {
        const placement = distortion[this.offset(given, word)] / spread;
        this.scores[word * (givens + 1) + given] =
          placement * this.ratios[this.cellOf(pair, given, word)];
      }
    }
    for (let word = 0; word < words; word++) {
      this.scores[word * (givens + 1) + givens] = this.nullRatios[pair.starts[this.side] + word];
    }
  }

  /** No word starts on NULL, which can take at most half of them. */
  private startFromHmm(pair: PairView): void {
    const { cells } = this.grid;
    const givens = this.givens.length;
    this.fertilities = new Int32Array(givens + 1);
    for (let word = 0; word < this.links.length; word++) {
      let best = 0;
      for (let given = 1; given < givens; given++) {
        if (cells[this.cellOf(pair, given, word)] > cells[this.cellOf(pair, best, word)])
          best = given;
      }
      this.fertilities[(this.links[word] = best)]++;
    }
    this.gains = new Float64Array(givens + 1);
    for (let choice = 0; choice <= givens; choice++) this.changeFertility(choice, 0);
  }

  private changeFertility(choice: number, change: number): void {
    const fertility = (this.fertilities[choice] += change);
    const { growth, insertion } = this.tables;
    if (choice < this.givens.length) {
      const entry = FERTILITIES * this.givens[choice] + Math.min(fertility, FERTILITIES - 1);
      this.gains[choice] = (fertility + 1) * growth[entry];
      return;
    }
    const words = this.links.length;
    const free = words - 2 * fertility;
    const ways = free < 2 ? 0 : (free * (free - 1)) / ((words - fertility) * (fertility + 1));
    this.gains[choice] = (ways * insertion) / (1 - insertion) ** 2;
  }

  /** Adds the whole conditional to the posteriors, which is less noisy than adding the draw. */
  private redraw(word: number, random: Random, share: number): void {
    const { gains, scores, posteriors } = this;
    const row = word * gains.length;
    this.changeFertility(this.links[word], -1);
    let total = 0;
    for (let choice = 0; choice < gains.length; choice++)
      total += gains[choice] * scores[row + choice];
    const scale = share / total;
    let rest = random.next() * total;
    let drawn = 0;
    for (let choice = 0; choice < gains.length; choice++) {
      const weight = gains[choice] * scores[row + choice];
      posteriors[row + choice] += scale * weight;
      rest -= weight;
      drawn += +(rest >= 0);
    }
    if (drawn < gains.length) this.links[word] = drawn;
    this.changeFertility(this.links[word], 1);
  }

  private countFertilities(share: number): void {
    const { givens, fertilities } = this;
    for (let given = 0; given < givens.length; given++) {
      const fertility = Math.min(fertilities[given], FERTILITIES - 1);
      this.fertilityCounts[FERTILITIES * givens[given] + fertility] += share;
    }
  }

  private finish(pair: PairView): void {
    const { grid, side, posteriors, distortionCounts } = this;
    const [givens, words] = [this.givens.length, this.links.length];
    for (let given = 0; given < givens; given++) {
      let links = 0;
      for (let word = 0; word < words; word++) links += posteriors[word * (givens + 1) + given];
      const openings = links / this.spreads[given];
      for (let word = 0; word < words; word++) {
        const posterior = posteriors[word * (givens + 1) + given];
        const offset = this.offset(given, word);
        grid.cells[this.cellOf(pair, given, word)] = posterior;
        distortionCounts[offset] += posterior;
        distortionCounts[OFFSETS + offset] += openings;
      }
    }
    for (let word = 0; word < words; word++) {
      grid.nulls[side][pair.starts[side] + word] = posteriors[word * (givens + 1) + givens];
    }
  }
}
