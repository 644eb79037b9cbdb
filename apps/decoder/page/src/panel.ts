import { element } from './dom.js';

export interface Panel {
  root: HTMLElement;
  /** Runs the form, as its button does. */
  submit(): void;
}

/** A form and the place for its results. A new run cancels the one before it. */
export function panel(
  action: string,
  inputs: HTMLElement[],
  controls: HTMLElement[],
  run: (signal: AbortSignal) => Promise<HTMLElement[]>,
): Panel {
  const button = element('button', { type: 'submit' }, action);
  const form = element(
    'form',
    {},
    ...inputs,
    element('div', { className: 'controls' }, ...controls, button),
  );
  const results = element('div', { ariaLive: 'polite' });
  let running: AbortController | undefined;
  form.onsubmit = async (event): Promise<void> => {
    event.preventDefault();
    running?.abort();
    const { signal } = (running = new AbortController());
    results.ariaBusy = 'true';
    const shown = await run(signal).catch((error: unknown) => [problem(error)]);
    if (signal.aborted) return;
    results.replaceChildren(...shown);
    results.ariaBusy = 'false';
  };
  return {
    root: element('div', {}, form, results),
    submit() {
      form.requestSubmit();
    },
  };
}

export function problem(error: unknown): HTMLElement {
  return element('p', { role: 'alert' }, (error as Error).message);
}

/** A labelled box for one line of text, which Enter submits. */
export function textField(label: string): [HTMLElement, HTMLTextAreaElement] {
  const box = element('textarea', { rows: 2, dir: 'auto', spellcheck: false });
  box.onkeydown = (event): void => {
    if (event.key !== 'Enter' || event.isComposing) return;
    event.preventDefault();
    box.form?.requestSubmit();
  };
  return [element('label', {}, label, box), box];
}

export function searchField(): [HTMLElement, HTMLSelectElement] {
  const choices = [
    ['default', ''],
    ['beam', 'beam'],
    ['coarse-to-fine', 'coarse-to-fine'],
    ['A*', 'astar'],
  ];
  const menu = element('select', {}, ...choices.map(([text, value]) => new Option(text, value)));
  return [element('label', {}, 'Search ', menu), menu];
}
