export interface Series {
  name: string;
  points: readonly { x: number; y: number; label: string }[];
}

/** A logarithmic axis. Values outside its first and last ticks are drawn at them. */
export interface Axis {
  title: string;
  ticks: readonly number[];
  format(tick: number): string;
}

const [WIDTH, HEIGHT] = [720, 440];
const [LEFT, RIGHT, TOP, BOTTOM] = [80, 690, 50, 380];
/** Okabe and Ito's colours, which colour-blind readers can tell apart. */
const COLOURS = ['#0072b2', '#009e73', '#cc79a7', '#d55e00'];

function scale({ ticks }: Axis, from: number, to: number): (value: number) => number {
  const [first, last] = [ticks[0], ticks[ticks.length - 1]].map(Math.log);
  return (value) => {
    const share = (Math.log(Math.max(value, 0)) - first) / (last - first);
    return Math.round(from + (to - from) * Math.min(1, Math.max(0, share)));
  };
}

function text(x: number, y: number, content: string, attributes: string = ''): string {
  const escaped = content.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  return `<text x="${x}" y="${y}" ${attributes}>${escaped}</text>`;
}

/** An SVG line chart. Lower values of `y` are drawn higher. */
export function plot(title: string, xAxis: Axis, yAxis: Axis, series: readonly Series[]): string {
  const [x, y] = [scale(xAxis, LEFT, RIGHT), scale(yAxis, TOP, BOTTOM)];
  const middle = 'text-anchor="middle"';
  const lines = series.flatMap(({ name, points }, index) => {
    const colour = COLOURS[index % COLOURS.length];
    const path = points.map((point) => `${x(point.x)},${y(point.y)}`).join(' ');
    return [
      `<polyline points="${path}" fill="none" stroke="${colour}" stroke-width="2"/>`,
      ...points.flatMap((point) => [
        `<circle cx="${x(point.x)}" cy="${y(point.y)}" r="4" fill="${colour}"/>`,
        text(x(point.x) + 7, y(point.y) + 13, point.label, `font-size="10" fill="${colour}"`),
      ]),
      text(
        RIGHT - 10,
        BOTTOM - 18 * (series.length - index),
        name,
        `text-anchor="end" font-weight="bold" fill="${colour}"`,
      ),
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}" font-family="sans-serif" font-size="13">`,
    `<rect width="${WIDTH}" height="${HEIGHT}" fill="white"/>`,
    text(WIDTH / 2, 24, title, `${middle} font-size="16"`),
    ...xAxis.ticks.flatMap((tick) => [
      `<path d="M${x(tick)} ${TOP}V${BOTTOM}" stroke="#ddd"/>`,
      text(x(tick), BOTTOM + 20, xAxis.format(tick), middle),
    ]),
    ...yAxis.ticks.flatMap((tick) => [
      `<path d="M${LEFT} ${y(tick)}H${RIGHT}" stroke="#ddd"/>`,
      text(LEFT - 8, y(tick) + 4, yAxis.format(tick), 'text-anchor="end"'),
    ]),
    text((LEFT + RIGHT) / 2, BOTTOM + 44, xAxis.title, middle),
    text(-(TOP + BOTTOM) / 2, 18, yAxis.title, `${middle} transform="rotate(-90)"`),
    ...lines,
    '</svg>\n',
  ].join('\n');
}
