import { NBEST, showResults } from './alternatives.js';
import { call } from './api.js';
import { chip, chips, element } from './dom.js';
import { panel, searchField, textField, type Panel } from './panel.js';
import { wordsOf } from './words.js';

export function orderingPanel(model: string): Panel {
  const [bagLabel, bag] = textField('Words, in any order');
  const [searchLabel, search] = searchField();
  return panel('Put in order', [bagLabel], [searchLabel], async (signal) => {
    const request = { model, text: bag.value, search: search.value, nbest: NBEST };
    const { orderings } = await call('Order', request, signal);
    return showResults('Order', orderings, ({ text }) =>
      showMoves(wordsOf(request.text), wordsOf(text)),
    );
  });
}

/** The bag, from which the words fly to their places one after the other, as the search takes them. */
function showMoves(bag: string[], ordered: string[]): HTMLElement {
  const [waiting, placed] = [bag.map(chip), ordered.map(chip)];
  const rows = [waiting, placed].map((row) => element('p', {}, chips(...row)));
  requestAnimationFrame(() => {
    const unused = [...waiting];
    const pace = matchMedia('(prefers-reduced-motion)').matches
      ? 0
      : Math.min(250, 4000 / bag.length);
    placed.forEach((word, index) => {
      const [origin] = unused.splice(
        unused.findIndex(({ textContent }) => textContent === word.textContent),
        1,
      );
      const [from, to] = [origin.getBoundingClientRect(), word.getBoundingClientRect()];
      const timing = {
        delay: pace * (index + 1),
        duration: 2 * pace,
        easing: 'ease-in-out',
        fill: 'both',
      } as const;
      word.animate({ translate: [`${from.x - to.x}px ${from.y - to.y}px`, '0 0'] }, timing);
      origin.animate({ opacity: [0, 0.35] }, timing);
    });
  });
  return element('div', {}, ...rows);
}
