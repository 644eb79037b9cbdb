import type { Feature } from '@noisy-channel/rpc';
import { element, note, section } from './dom.js';

/** How many results the page asks for. */
export const NBEST = 6;

interface Result {
  text: string;
  score: number;
  features: Feature[];
  optimal: boolean;
}

/** The best result with its explanation, and a table from which another can be chosen. */
export function showResults<T extends Result>(
  title: string,
  results: T[],
  explain: (result: T) => HTMLElement,
): HTMLElement[] {
  const detail = element('div');
  const choose = (chosen: T): void => {
    const { text, score, optimal } = chosen;
    detail.replaceChildren(
      element('p', { className: 'answer', dir: 'auto' }, text),
      note(`Score ${score.toFixed(3)}${optimal ? ', proved to be the best' : ''}`),
      explain(chosen),
    );
    rows.forEach((row, index) => (row.ariaCurrent = String(results[index] === chosen)));
  };
  const features = results[0].features.map(({ name }, index) => ({
    name: name.replace(/(?<=[a-z])(?=[A-Z])/g, ' '),
    cells: results.map((result) => formatValues(result.features[index].values)),
  }));
  // Only what tells the results apart gets a column, so that the table fits the page.
  const differing = features.filter(({ cells }) => new Set(cells).size > 1);
  const shared = features.filter((feature) => !differing.includes(feature));
  const rows = results.map((result, rank) => {
    const button = element('button', { dir: 'auto' }, result.text);
    button.onclick = (): void => {
      choose(result);
    };
    const cells = [
      button,
      formatValues([result.score]),
      ...differing.map(({ cells }) => cells[rank]),
    ];
    return element('tr', {}, ...cells.map((cell) => element('td', {}, cell)));
  });
  choose(results[0]);
  const names = [title, 'Score', ...differing.map(({ name }) => name)];
  const head = element('tr', {}, ...names.map((name) => element('th', {}, name)));
  const sharedNote = shared.map(({ name, cells }) => `${name}: ${cells[0]}`).join('; ');
  return [
    section(title, detail),
    section(
      'Alternatives and their features',
      element('table', {}, head, ...rows),
      note(sharedNote && `The same for all. ${sharedNote}`),
    ),
  ];
}

/** With a true minus sign, after which no line breaks. */
function formatValues(values: number[]): string {
  return values.map((value) => String(Number(value.toFixed(2))).replace('-', '−')).join(' ');
}
