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
  const rows = results.map((result) => {
    const button = element('button', { dir: 'auto' }, result.text);
    button.onclick = (): void => {
      choose(result);
    };
    const numbers = [[result.score], ...result.features.map(({ values }) => values)];
    const cells = numbers.map((values) =>
      values.map((value) => String(Number(value.toFixed(2)))).join(', '),
    );
    return element('tr', {}, ...[button, ...cells].map((cell) => element('td', {}, cell)));
  });
  choose(results[0]);
  const names = [title, 'Score', ...results[0].features.map(({ name }) => name)];
  const head = element('tr', {}, ...names.map((name) => element('th', {}, name)));
  return [
    section(title, detail),
    section('Alternatives and their features', element('table', {}, head, ...rows)),
  ];
}
