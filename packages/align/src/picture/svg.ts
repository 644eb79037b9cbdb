import { marksOf, printable, type Mark, type Picture } from './picture.js';

const CELL = 22;
const FONT_SIZE = 13;
const GAP = 6;

/** Links are squares, as dark as they are confident. Gold links are frames, dashed if only possible. */
export function drawSvg(picture: Picture): string {
  const { source, target } = picture;
  const [left, top] = [roomFor(source), roomFor(target)];
  const [right, bottom] = [left + CELL * target.length, top + CELL * source.length];
  const middle = (start: number, index: number): number => start + CELL * (index + 0.5);
  const lines = [
    ...Array.from(
      { length: source.length + 1 },
      (_, row) => `M${left} ${top + CELL * row}H${right}`,
    ),
    ...Array.from(
      { length: target.length + 1 },
      (_, at) => `M${left + CELL * at} ${top}V${bottom}`,
    ),
  ];
  const [width, height] = [right + GAP, bottom + GAP];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="${FONT_SIZE}">`,
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    `<path d="${lines.join('')}" stroke="#ddd"/>`,
    ...source.map(
      (word, row) =>
        `<text x="${left - GAP}" y="${middle(top, row)}" dy=".35em" text-anchor="end">${escape(word)}</text>`,
    ),
    ...target.map(
      (word, column) =>
        `<text transform="translate(${middle(left, column)} ${top - GAP}) rotate(-90)" dy=".35em">${escape(word)}</text>`,
    ),
    ...[...marksOf(picture)].flatMap(([cell, mark]) => {
      const [row, column] = [Math.floor(cell / target.length), cell % target.length];
      return drawMark(mark, left + CELL * column, top + CELL * row, picture.gold !== undefined);
    }),
    '</svg>\n',
  ].join('\n');
}

function drawMark({ link, gold }: Mark, x: number, y: number, judged: boolean): string[] {
  const square = (inset: number, style: string): string =>
    `<rect x="${x + inset}" y="${y + inset}" width="${CELL - 2 * inset}" height="${CELL - 2 * inset}" ${style}/>`;
  const colour = judged && !gold ? '#d55e00' : '#0072b2';
  const opacity = (0.25 + 0.75 * (link?.confidence ?? 1)).toFixed(2);
  const dashes = gold === 'possible' ? ' stroke-dasharray="2"' : '';
  return [
    ...(link ? [square(4, `fill="${colour}" fill-opacity="${opacity}"`)] : []),
    ...(gold ? [square(1, `fill="none" stroke="#222"${dashes}`)] : []),
  ];
}

/** An estimate: letters past U+1100, such as those of Chinese, may be a whole em wide. */
function roomFor(words: readonly string[]): number {
  const ems = words.map(
    (word) => 0.7 * word.length + 0.3 * word.replace(/[^\u1100-\uffff]/g, '').length,
  );
  return 2 * GAP + Math.ceil(FONT_SIZE * Math.max(0, ...ems));
}

function escape(word: string): string {
  return printable(word).replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
}
