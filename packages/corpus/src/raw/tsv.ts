import { lineError } from '@noisy-channel/core';
import { readLineBatches } from '../read-text.js';
import { toSource, type TextInput } from '../text-source.js';

export type TextPair = [source: string, target: string];

/** Streams the pairs of a file with two tab-separated columns. A blank row is an empty pair. */
export async function* readTsv(input: TextInput): AsyncGenerator<TextPair[]> {
  let line = 0;
  for await (const rows of readLineBatches(input)) {
    yield rows.map((row) => {
      line++;
      const cells = row.split('\t').map((cell) => unquote(cell.trim()));
      const filled = cells.filter((cell) => cell !== '');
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

/** A spreadsheet quotes a cell that holds quotes, and doubles them. Other quotes are text. */
function unquote(cell: string): string {
  const inner = /^"(.*"".*)"$/s.exec(cell)?.[1];
  return inner?.replaceAll('""', '').includes('"') === false ? inner.replaceAll('""', '"') : cell;
}
