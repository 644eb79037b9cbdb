import type { Cost } from './measure.js';

export interface Row {
  name: string;
  /** The measure with its name, such as "BLEU 40.08". */
  quality?: string;
  cost: Cost;
}

/** A Markdown table. The ratios are each row's time over that of the first row, which is ours. */
export function formatComparison(title: string, rows: readonly Row[]): string {
  const ours = rows[0].cost;
  const cells = rows.map(({ name, quality = '', cost }) => [
    name,
    quality,
    cost.cpuSeconds.toFixed(2),
    cost.wallSeconds.toFixed(2),
    (cost.peakBytes / 1e6).toFixed(0),
    (cost.cpuSeconds / ours.cpuSeconds).toFixed(2),
    (cost.wallSeconds / ours.wallSeconds).toFixed(2),
  ]);
  const header = ['', 'Quality', 'CPU s', 'Wall s', 'Peak MB', 'CPU ratio', 'Wall ratio'];
  return formatTable(title, header, cells);
}

export function formatTable(title: string, header: string[], rows: readonly string[][]): string {
  const widths = header.map((name, column) =>
    Math.max(3, name.length, ...rows.map((row) => row[column].length)),
  );
  const line = (cells: string[]): string =>
    `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`;
  const rule = widths.map((width) => '-'.repeat(width));
  return [`## ${title}`, '', ...[header, rule, ...rows].map(line), ''].join('\n');
}
