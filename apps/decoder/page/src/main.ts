import type { ModelInfo } from '@noisy-channel/rpc';
import { alignmentPanel } from './alignment.js';
import { call, Refusal, useToken } from './api.js';
import { element } from './dom.js';
import { languageModelPanel } from './language-model.js';
import { orderingPanel } from './ordering.js';
import { panel, problem, type Panel } from './panel.js';
import { speechPanel } from './speech.js';
import { translationPanel } from './translation.js';

/** By the first method that a model answers. */
const PANELS: Record<string, [task: string, create: (model: string) => Panel]> = {
  Translate: ['translation', translationPanel],
  Recognize: ['speech', speechPanel],
  Order: ['word order', orderingPanel],
  Score: ['language model', languageModelPanel],
  Align: ['alignment', alignmentPanel],
};

function show(content: HTMLElement): void {
  document.querySelector('main')?.replaceChildren(content);
  content.querySelector<HTMLElement>('textarea, input')?.focus();
}

function showModels(models: ModelInfo[]): void {
  const tabs = models.map(({ name, methods }) => {
    const [task, create] = PANELS[methods[0]];
    const { root } = create(name);
    const tab = element('button', {}, `${name} `, element('small', {}, task));
    tab.onclick = (): void => {
      for (const other of tabs) other.ariaPressed = String(other === tab);
      show(root);
    };
    return tab;
  });
  document.querySelector('nav')?.replaceChildren(...tabs);
  tabs[0].click();
}

function tokenPanel(): Panel {
  const token = element('input', { type: 'password', autocomplete: 'off', required: true });
  return panel('Continue', [], [element('label', {}, "The server's token ", token)], async () => {
    useToken(token.value);
    showModels((await call('ListModels', {})).models);
    return [];
  });
}

try {
  showModels((await call('ListModels', {})).models);
} catch (error) {
  const needsToken = error instanceof Refusal && error.status === 'UNAUTHENTICATED';
  show(needsToken ? tokenPanel().root : problem(error));
}
