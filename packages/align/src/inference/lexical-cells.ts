import { IntList } from '@noisy-channel/core';
import { groupBy, TableBuilder, type CountTable } from '../model/count-table.js';
import type { Grid } from './grid.js';
import { kernel } from '../kernel.js';
import { FACTORS, LANES } from '../model/lexical-model.js';
import type { Parameters } from '../model/parameters.js';
import { SIDES, SOURCE, TARGET, type Side } from '../sides.js';
import type { Lookalikes } from './spelling.js';

// As in assembly/rows.ts. A word's record is the address of its weight at each level, and
// its factors.
const ROW = 4;
const RECORD: number = LANES + FACTORS;

/**
 * Moves numbers between the sparse tables and a grid, one source word at a time: the word's row is
 * spread over a dense array, which all its occurrences then read or add to without any search.
 */
export class LexicalCells {
  /** The rows of cells, grouped by source word. */
  private readonly rows: Int32Array;
  private readonly rowStarts: Int32Array;
  /** The source token of each row. */
  private readonly rowTokens: Int32Array;
  /** For each level, the current source word's weights by target group. */
  private readonly dense: Float32Array[];

  constructor(
    private readonly grid: Grid,
    private readonly model: Parameters,
  ) {
    const { arena, text } = grid;
    const { forms } = model;
    this.dense = forms[TARGET].levels.map(({ size }) => arena.floats(size).fill(0));
    const { starts, members } = groupBy(text[SOURCE].tokens, forms[SOURCE].frequency.length);
    this.rowStarts = starts;
    this.rowTokens = members;
    this.rows = this.layOutRows(this.layOutTargets());
  }

  /** Gives every cell its translation ratios, and every token its NULL odds. */
  fill(): void {
    this.fillCells();
    for (const side of SIDES) this.fillNulls(side);
  }

  private fillCells(): void {
    const { grid, dense, rowStarts } = this;
    const { weights, factors } = this.model.lexical;
    const affinity = grid.arena.copy(this.model.affinity).byteOffset;
    const { levels } = this.model.forms[SOURCE];
    const record = grid.arena.floats(RECORD);
    const spread = levels.map(() => -1);
    for (const word of this.wordsByStem()) {
      for (let level = 0; level < levels.length; level++) {
        const group = levels[level].groupOf[word];
        if (group === spread[level]) continue;
        if (spread[level] >= 0) clearRow(weights[level], spread[level], dense[level]);
        spreadRow(weights[level], (spread[level] = group), dense[level]);
      }
      copyFactors(factors[SOURCE], word, record, 0);
      const count = rowStarts[word + 1] - rowStarts[word];
      kernel.fillRows(this.rowAddress(word), count, record.byteOffset, affinity);
    }
  }

  private fillNulls(side: Side): void {
    const { text, nulls, pairs } = this.grid;
    const [{ tokens }, odds] = [text[side], this.model.lexical.nullOdds[side]];
    for (const { starts, lengths } of pairs) {
      const end = starts[side] + lengths[side];
      for (let token = starts[side]; token < end; token++) nulls[side][token] = odds[tokens[token]];
    }
  }

  /** Counts each pair of like-spelt words as if it had been linked up to `links` more times. */
  favour({ places, strengths }: Lookalikes, links: number): void {
    const { cells } = this.grid;
    const [sources, targets] = this.model.lexical.factors;
    for (let index = 0; index < strengths.length; index++) {
      const cell = places[3 * index];
      const source = FACTORS * places[3 * index + 1];
      const target = FACTORS * places[3 * index + 2];
      const weight = links * strengths[index];
      cells[cell + SOURCE] += weight * targets[target] * sources[source + LANES];
      cells[cell + TARGET] += weight * sources[source] * targets[target + LANES];
    }
  }

  /**
   * Sums links between tokens into links between words. There is one table for the source words
   * between each two neighbouring `bounds`.
   */
  count(links: CountTable, bounds: readonly number[]): CountTable[] {
    const builder = new TableBuilder(this.rowStarts.length, this.dense[0].length);
    return bounds.slice(1).map((end, part) => {
      this.countWords(links, bounds[part], end, builder);
      return builder.take();
    });
  }

  private countWords(links: CountTable, first: number, end: number, builder: TableBuilder): void {
    const { rowStarts, rowTokens } = this;
    const targetWords = this.grid.text[TARGET].tokens;
    for (let word = first; word < end; word++) {
      for (let row = rowStarts[word]; row < rowStarts[word + 1]; row++) {
        builder.addRow(links, rowTokens[row], targetWords);
      }
      builder.endRow();
    }
  }

  private rowAddress(word: number): number {
    return this.rows.byteOffset + 4 * ROW * this.rowStarts[word];
  }

  /** The shard's source words, with those of one stem together so that its row is spread once. */
  private wordsByStem(): Int32Array {
    const { levels, frequency } = this.model.forms[SOURCE];
    const present = new IntList();
    for (let word = 0; word < frequency.length; word++) {
      if (this.rowStarts[word + 1] > this.rowStarts[word]) present.push(word);
    }
    let words = present.toArray();
    for (const { size, groupOf } of levels.slice(1)) {
      const unsorted = words;
      const groups = unsorted.map((word) => groupOf[word]);
      words = groupBy(groups, size).members.map((index) => unsorted[index]);
    }
    return words;
  }

  /** Makes a record for each target word of the shard, and gives each token its record and context. */
  private layOutTargets(): Int32Array {
    const { arena, text, contexts } = this.grid;
    const { tokens } = text[TARGET];
    const { levels, frequency } = this.model.forms[TARGET];
    const addresses = new Int32Array(frequency.length);
    const floats = arena.floats(RECORD * Math.min(tokens.length, addresses.length));
    const integers = new Int32Array(floats.buffer, floats.byteOffset, floats.length);
    const laidOut = arena.integers(2 * tokens.length);
    for (let token = 0, record = 0; token < tokens.length; token++) {
      const word = tokens[token];
      if (addresses[word] === 0) {
        addresses[word] = floats.byteOffset + 4 * record;
        for (let lane = 0; lane < LANES; lane++) {
          // A level that the model lacks has factors of zero, so any weight will do.
          const level = lane < levels.length ? lane : 0;
          integers[record + lane] = this.dense[level].byteOffset + 4 * levels[level].groupOf[word];
        }
        copyFactors(this.model.lexical.factors[TARGET], word, floats, record);
        record += RECORD;
      }
      laidOut[2 * token] = addresses[word];
      laidOut[2 * token + 1] = 4 * contexts[TARGET][token];
    }
    return laidOut;
  }

  private layOutRows(targets: Int32Array): Int32Array {
    const { grid, rowTokens } = this;
    const places = new Int32Array(rowTokens.length);
    for (let place = 0; place < places.length; place++) places[rowTokens[place]] = place;
    const affinityRow = 4 * this.model.contexts[TARGET].size;
    // The tokens of pairs without cells keep rows of no length.
    const rows = grid.arena.integers(ROW * places.length).fill(0);
    for (const pair of grid.pairs) {
      const { starts, lengths } = pair;
      const cells = grid.cellAddress(pair);
      const tokens = targets.byteOffset + 8 * starts[TARGET];
      for (let source = 0; source < lengths[SOURCE]; source++) {
        const row = ROW * places[starts[SOURCE] + source];
        rows[row] = cells + 8 * source * lengths[TARGET];
        rows[row + 1] = tokens;
        rows[row + 2] = lengths[TARGET];
        rows[row + 3] = affinityRow * grid.contexts[SOURCE][starts[SOURCE] + source];
      }
    }
    return rows;
  }
}

function copyFactors(
  factors: Float32Array,
  word: number,
  into: Float32Array,
  record: number,
): void {
  for (let lane = 0; lane < FACTORS; lane++) {
    into[record + LANES + lane] = factors[FACTORS * word + lane];
  }
}

function spreadRow(
  { offsets, columns, counts }: CountTable,
  row: number,
  into: Float32Array,
): void {
  for (let entry = offsets[row], end = offsets[row + 1]; entry < end; entry++) {
    into[columns[entry]] = counts[entry];
  }
}

function clearRow({ offsets, columns }: CountTable, row: number, dense: Float32Array): void {
  for (let entry = offsets[row], end = offsets[row + 1]; entry < end; entry++) {
    dense[columns[entry]] = 0;
  }
}
