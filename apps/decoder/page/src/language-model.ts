import type { ScoreResponse } from '@noisy-channel/rpc';
import { call } from './api.js';
import { chips, element, note, section, withHue } from './dom.js';
import { panel, textField, type Panel } from './panel.js';

/** A word with this many bits of surprise, or more, gets the tallest and reddest bar. */
const MOST_BITS = 20;

export function languageModelPanel(model: string): Panel {
  const [textLabel, box] = textField('A sentence or its start, tokenised');
  const made = panel('Score', [textLabel], [], async (signal) => {
    const request = { model, text: box.value };
    const [scored, { predictions }] = await Promise.all([
      call('Score', request, signal),
      call('Predict', request, signal),
    ]);
    const buttons = predictions.map(({ word, score }) => {
      const button = element(
        'button',
        { disabled: word === '</s>' },
        `${word} ${(100 * 10 ** score).toFixed(1)}%`,
      );
      button.onclick = (): void => {
        box.value = `${request.text} ${word}`.trim();
        made.submit();
      };
      return button;
    });
    return [showSurprise(scored), section('Likeliest next words', chips(...buttons))];
  });
  return made;
}

function showSurprise({ score, words }: ScoreResponse): HTMLElement {
  const columns = words.map(({ word, score, length, unknown }) => {
    const bits = -score / Math.log10(2);
    const share = Math.min(1, bits / MOST_BITS);
    const bar = withHue(element('div', { className: 'bar' }), 140 * (1 - share));
    bar.style.height = `${2 + 120 * share}px`;
    const matched = element('small', {}, unknown ? 'unknown' : `${length}-gram`);
    return element(
      'div',
      {},
      element('small', {}, bits.toFixed(1)),
      bar,
      element('bdi', {}, word),
      matched,
    );
  });
  const chart = element('div', { className: 'chips surprise' }, ...columns);
  return section('Surprise in bits', chart, note(`Log10 probability ${score.toFixed(3)}`));
}
