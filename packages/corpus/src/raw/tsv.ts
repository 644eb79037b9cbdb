import { lineError } from '@noisy-channel/core';
import { readLineBatches } from '../read-text.js';
import { toSource, type TextInput } from '../text-source.js';

export type TextPair = [source: string, target: string];

/** If all the cells of this many rows are in quotes, a program put them there. */
const TELLING_ROWS = 20;

/** Streams the pairs of a file with two tab-separated columns. A blank row is an empty pair. */
export async function* readTsv(input: TextInput): AsyncGenerator<TextPair[]> {
  let line = 0;
  let quotesAll: boolean | undefined;
  for await (const rows of withLongFirstBatch(readLineBatches(input))) {
    quotesAll ??= rows
      .filter(hasText)
      .slice(0, TELLING_ROWS)
      .every((row) => cellsOf(row).filter(hasText).every(isQuoted));
    yield rows.map((row) => {
      line++;
      // Otherwise a spreadsheet quotes only a cell that holds quotes. Other quotes are text.
      const cells = cellsOf(row).map((cell) =>
        isQuoted(cell) && (quotesAll || cell.includes('""')) ? unquote(cell) : cell,
      );
      const filled = cells.filter(hasText);
      if (filled.length === 2) return [filled[0], filled[1]];
      if (filled.length === 0) return ['', ''];
      if (filled.length === 1 && cells.length > 1)
        return cells[0] ? [cells[0], ''] : ['', filled[0]];
      const found = filled.length === 1 ? 'no tab' : `${filled.length} columns`;
      const problem = `${found}, but a row needs just the source text, a tab and its translation.`;
      throw lineError(toSource(input).name, line, problem);
    });
  }
}

/** So that how the file is read does not depend on how its bytes arrive. */
async function* withLongFirstBatch(batches: AsyncIterable<string[]>): AsyncGenerator<string[]> {
  let held: string[][] = [];
  let missing = TELLING_ROWS;
  for await (const rows of batches) {
    held.push(rows);
    if (missing > 0) missing -= rows.filter(hasText).length;
    if (missing > 0) continue;
    yield held.flat();
    held = [];
  }
  yield held.flat();
}

function cellsOf(row: string): string[] {
  return row.split('\t').map((cell) => cell.trim());
}

function hasText(text: string): boolean {
  return text.trim() !== '';
}

/** Between quotes, with any quotes inside doubled. */
function isQuoted(cell: string): boolean {
  return /^".*"$/s.test(cell) && !cell.slice(1, -1).replaceAll('""', '').includes('"');
}

function unquote(cell: string): string {
  return cell.slice(1, -1).replaceAll('""', '"').trim();
}
