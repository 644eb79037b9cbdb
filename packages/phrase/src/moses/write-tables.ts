import type { PhraseTable } from '../table/phrase-table.js';
import { REORDERING_COLUMNS } from '../table/table-arrays.js';
import type { Spelling } from './escaping.js';

const CHUNK_CHARACTERS = 2 ** 18;

/** Moses' tools need their tables sorted by bytes, as `LC_ALL=C sort` leaves them. */
export class MosesTableWriter {
  private readonly sourceRanks: Ranks;
  private readonly targetRanks: Ranks;
  private readonly phrases: Int32Array;
  /** Most scores come from a few small counts, and so repeat. */
  private readonly formatted: Map<number, string> = new Map();

  constructor(
    private readonly table: PhraseTable,
    private readonly spelling: Pick<Spelling, 'source' | 'target'>,
  ) {
    this.sourceRanks = rankWords(spelling.source);
    this.targetRanks = rankWords(spelling.target);
    const { sourceOffsets, sourceWords } = table.arrays;
    this.phrases = sortRuns(0, table.phraseCount, sourceOffsets, sourceWords, this.sourceRanks);
  }

  phraseTable(): Generator<string> {
    const { table } = this;
    const { scores, counts } = table.arrays;
    return this.lines((entry) => {
      const row = entry * table.countColumns;
      let text = `${this.probabilities(scores, entry, table.scoreColumns)} |||${linksText(table, entry)} |||`;
      for (let column = 0; column < table.countColumns; column++)
        text += ` ${counts[row + column]}`;
      return `${text} ||| |||`;
    });
  }

  reorderingTable(): Generator<string> {
    const { reordering } = this.table.arrays;
    return this.lines((entry) => this.probabilities(reordering, entry, REORDERING_COLUMNS));
  }

  private *lines(rest: (entry: number) => string): Generator<string> {
    const { table } = this;
    const { sourceOffsets, sourceWords, targetOffsets, targetWords } = table.arrays;
    let chunk = '';
    for (const phrase of this.phrases) {
      const source = phraseText(phrase, sourceOffsets, sourceWords, this.spelling.source);
      const [first, end] = [table.firstEntry(phrase), table.firstEntry(phrase + 1)];
      const entries =
        end - first === 1
          ? [first]
          : sortRuns(first, end, targetOffsets, targetWords, this.targetRanks);
      for (const entry of entries) {
        chunk += `${source} ${phraseText(entry, targetOffsets, targetWords, this.spelling.target)}${rest(entry)}\n`;
      }
      if (chunk.length < CHUNK_CHARACTERS) continue;
      yield chunk;
      chunk = '';
    }
    yield chunk;
  }

  private probabilities(logs: Float32Array, row: number, columns: number): string {
    let text = '';
    for (let at = row * columns; at < (row + 1) * columns; at++) text += this.format(logs[at]);
    return text;
  }

  private format(log: number): string {
    let text = this.formatted.get(log);
    if (text === undefined) {
      if (this.formatted.size === 2 ** 16) this.formatted.clear();
      this.formatted.set(log, (text = ` ${Number(Math.exp(log).toPrecision(6))}`));
    }
    return text;
  }
}

function phraseText(
  run: number,
  offsets: Int32Array,
  words: Int32Array,
  spelling: string[],
): string {
  let text = '';
  for (let at = offsets[run]; at < offsets[run + 1]; at++) text += `${spelling[words[at]]} `;
  return `${text}|||`;
}

/** By target position, as Moses writes them. */
function linksText(table: PhraseTable, entry: number): string {
  const { linkOffsets, links } = table.arrays;
  const keys: number[] = [];
  for (let at = linkOffsets[entry]; at < linkOffsets[entry + 1]; at += 2) {
    const key = (links[at + 1] << 8) | links[at];
    let hole = keys.length;
    for (; hole > 0 && keys[hole - 1] > key; hole--) keys[hole] = keys[hole - 1];
    keys[hole] = key;
  }
  let text = '';
  for (const key of keys) text += ` ${key & 255}-${key >> 8}`;
  return text;
}

/** Each word's place in byte order, and last, that of the separator which ends a phrase. */
type Ranks = Int32Array;

function rankWords(words: string[]): Ranks {
  const bytes = [...words, '|||'].map((word) => Buffer.from(`${word} `));
  const ranks = new Int32Array(bytes.length);
  const order = [...bytes.keys()].sort((left, right) => bytes[left].compare(bytes[right]));
  order.forEach((word, rank) => (ranks[word] = rank));
  return ranks;
}

function sortRuns(
  first: number,
  end: number,
  offsets: Int32Array,
  words: Int32Array,
  ranks: Ranks,
): Int32Array {
  const rankAt = (run: number, index: number): number =>
    ranks[offsets[run] + index < offsets[run + 1] ? words[offsets[run] + index] : ranks.length - 1];
  const runs = new Int32Array(end - first).map((_, index) => first + index);
  return runs.sort((left, right) => {
    const length = offsets[left + 1] - offsets[left];
    let difference = 0;
    for (let index = 0; difference === 0 && index <= length; index++) {
      difference = rankAt(left, index) - rankAt(right, index);
    }
    return difference;
  });
}
