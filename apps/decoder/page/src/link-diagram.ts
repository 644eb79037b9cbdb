import { chip, chips, element, withHue } from './dom.js';

const SVG = 'http://www.w3.org/2000/svg';

/** The golden angle, which keeps neighbouring colours apart however many there are. */
const HUE_STEP = 137.5;

/** Two rows of words or phrases, with a curve for each link. A weak link is faint. */
export function linkDiagram(
  sources: string[],
  targets: string[],
  links: { source: number; target: number; confidence?: number }[],
): HTMLElement {
  const hueOf = (source: number): number => 220 + HUE_STEP * source;
  const above = sources.map((text, index) => withHue(chip(text), hueOf(index)));
  const below = targets.map(chip);
  for (const { source, target } of links) withHue(below[target], hueOf(source));
  const drawing = document.createElementNS(SVG, 'svg');
  const diagram = element('div', { className: 'links' }, chips(...above), drawing, chips(...below));

  // The curves need the chips' places, which exist only once they are on the page.
  new ResizeObserver(() => {
    const { left, height } = drawing.getBoundingClientRect();
    const middleOf = (box: HTMLElement): number =>
      box.getBoundingClientRect().left + box.offsetWidth / 2 - left;
    drawing.replaceChildren(
      ...links.map(({ source, target, confidence = 1 }) => {
        const [from, to] = [middleOf(above[source]), middleOf(below[target])];
        const curve = withHue(document.createElementNS(SVG, 'path'), hueOf(source));
        curve.setAttribute(
          'd',
          `M${from} 0C${from} ${height / 2} ${to} ${height / 2} ${to} ${height}`,
        );
        curve.setAttribute('opacity', String(0.2 + 0.8 * confidence));
        return curve;
      }),
    );
  }).observe(diagram);
  return diagram;
}
