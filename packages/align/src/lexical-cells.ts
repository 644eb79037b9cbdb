import { groupBy, TableBuilder, type CountTable } from './count-table.js';
import type { Grid } from './grid.js';
import { kernel } from './kernel.js';
import { FACTORS, LANES, type LexicalModel } from './lexical-model.js';
import { SIDES, SOURCE, TARGET, type Both } from './sides.js';
import type { WordForms } from './word-forms.js';

// As in assembly/rows.ts. A word's record is the address of its weight at each level, its id,
// and its factors.
const ROW = 3;
const RECORD: number = LANES + FACTORS;

/**
 * Moves numbers between the sparse tables and a grid, one source word at a time: the word's row is
 * spread over a dense array, which all its occurrences then read or add to without any search.
 */
export class LexicalCells {
  /** The rows of cells, grouped by source word. */
  private readonly rows: Int32Array;
  private readonly rowStarts: Int32Array;
  /** For each level, the current source word's weights by target group. */
  private readonly dense: Float32Array[];

  constructor(
    private readonly grid: Grid,
    private readonly forms: Both<WordForms>,
    private readonly model: LexicalModel,
  ) {
    const { arena, text } = grid;
    this.dense = forms[TARGET].levels.map(({ size }) => arena.floats(size).fill(0));
    const { starts, members } = groupBy(text[SOURCE].tokens, forms[SOURCE].frequency.length);
    this.rowStarts = starts;
    this.rows = this.layOutRows(members, this.layOutTargets());
  }

  /** Gives every cell its translation ratios, and every token its NULL odds. */
  fill(): void {
    const { grid, model, dense, rowStarts } = this;
    const { levels } = this.forms[SOURCE];
    const record = grid.arena.floats(RECORD);
    const spread = levels.map(() => -1);
    for (const word of this.wordsByStem()) {
      for (let level = 0; level < levels.length; level++) {
        const group = levels[level].groupOf[word];
        if (group === spread[level]) continue;
        if (spread[level] >= 0) clearRow(model.weights[level], spread[level], dense[level]);
        spreadRow(model.weights[level], (spread[level] = group), dense[level]);
      }
      copyFactors(model.factors[SOURCE], word, record, 0);
      const count = rowStarts[word + 1] - rowStarts[word];
      kernel.fillRows(this.rowAddress(word), count, record.byteOffset);
    }
    for (const side of SIDES) {
      const [{ tokens }, nulls, odds] = [grid.text[side], grid.nulls[side], model.nullOdds[side]];
      for (const { starts, lengths } of grid.pairs) {
        const end = starts[side] + lengths[side];
        for (let token = starts[side]; token < end; token++) nulls[token] = odds[tokens[token]];
      }
    }
  }

  /**
   * Sums, by word pair, the products of the cells' two posteriors that are above `least`.
   * There is one table for the source words between each two neighbouring `bounds`.
   */
  count(bounds: readonly number[], soft: boolean, least: number): CountTable[] {
    const { arena } = this.grid;
    const targets = this.forms[TARGET].frequency.length;
    const [sums, touched] = [arena.floats(targets).fill(0), arena.integers(targets + 1)];
    return bounds.slice(1).map((end, part) => {
      const builder = new TableBuilder(end - bounds[part], targets, sums, touched);
      for (let word = bounds[part]; word < end; word++) {
        const count = this.rowStarts[word + 1] - this.rowStarts[word];
        if (count > 0) {
          const rows = this.rowAddress(word);
          builder.pending = kernel.sumRows(
            rows,
            count,
            +soft,
            least,
            sums.byteOffset,
            touched.byteOffset,
          );
        }
        builder.endRow();
      }
      return builder.finish();
    });
  }

  private rowAddress(word: number): number {
    return this.rows.byteOffset + 4 * ROW * this.rowStarts[word];
  }

  /** The shard's source words, with those of one stem together so that its row is spread once. */
  private wordsByStem(): Int32Array {
    const { levels } = this.forms[SOURCE];
    let words = levels[0].groupOf.filter((word) => this.rowStarts[word + 1] > this.rowStarts[word]);
    for (const { size, groupOf } of levels.slice(1)) {
      const unsorted = words;
      const groups = unsorted.map((word) => groupOf[word]);
      words = groupBy(groups, size).members.map((index) => unsorted[index]);
    }
    return words;
  }

  /** Makes a record for each target word of the shard, and gives each token its word's address. */
  private layOutTargets(): Int32Array {
    const { arena, text } = this.grid;
    const { tokens } = text[TARGET];
    const { levels } = this.forms[TARGET];
    const addresses = new Int32Array(levels[0].size);
    const floats = arena.floats(RECORD * Math.min(tokens.length, addresses.length));
    const integers = new Int32Array(floats.buffer, floats.byteOffset, floats.length);
    const laidOut = arena.integers(tokens.length);
    for (let token = 0, record = 0; token < tokens.length; token++) {
      const word = tokens[token];
      if (addresses[word] === 0) {
        addresses[word] = floats.byteOffset + 4 * record;
        for (let lane = 0; lane < LANES - 1; lane++) {
          // A level that the model lacks has factors of zero, so any weight will do.
          const level = lane < levels.length ? lane : 0;
          integers[record + lane] = this.dense[level].byteOffset + 4 * levels[level].groupOf[word];
        }
        integers[record + LANES - 1] = word;
        copyFactors(this.model.factors[TARGET], word, floats, record);
        record += RECORD;
      }
      laidOut[token] = addresses[word];
    }
    return laidOut;
  }

  private layOutRows(sourceTokens: Int32Array, targets: Int32Array): Int32Array {
    const { grid } = this;
    const places = new Int32Array(sourceTokens.length);
    for (let place = 0; place < places.length; place++) places[sourceTokens[place]] = place;
    // The tokens of pairs without cells keep rows of no length.
    const rows = grid.arena.integers(ROW * places.length).fill(0);
    for (const pair of grid.pairs) {
      const { starts, lengths } = pair;
      const cells = grid.cellAddress(pair);
      const tokens = targets.byteOffset + 4 * starts[TARGET];
      for (let source = 0; source < lengths[SOURCE]; source++) {
        const row = ROW * places[starts[SOURCE] + source];
        rows[row] = cells + 8 * source * lengths[TARGET];
        rows[row + 1] = tokens;
        rows[row + 2] = lengths[TARGET];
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
