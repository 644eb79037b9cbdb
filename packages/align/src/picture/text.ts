import { marksOf, printable, type Mark, type Picture } from './picture.js';

const LEGEND = '■ right link  x wrong link  □ missed sure link  ○ missed possible link';

/** A row for each source word. Words come last on their lines, so their widths do not matter. */
export function drawText(picture: Picture): string {
  const { source, target, gold } = picture;
  const marks = marksOf(picture);
  const symbolOf = (mark: Mark = {}): string => {
    if (mark.link) return gold && !mark.gold ? 'x' : '■';
    return { sure: '□', possible: '○', none: '·' }[mark.gold ?? 'none'];
  };
  const rows = source.map((word, row) => {
    const cells = target.map((_, column) => symbolOf(marks.get(row * target.length + column)));
    return [...cells, printable(word)].join(' ');
  });
  const labels = target.map((word, column) => `${'│ '.repeat(column)}└ ${printable(word)}`);
  return `${[...rows, ...labels.reverse(), ...(gold ? [LEGEND] : [])].join('\n')}\n`;
}
