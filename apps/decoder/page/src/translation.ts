import type { Translation } from '@noisy-channel/rpc';
import { NBEST, showResults } from './alternatives.js';
import { call } from './api.js';
import { linkDiagram } from './link-diagram.js';
import { panel, searchField, textField, type Panel } from './panel.js';

export function translationPanel(model: string): Panel {
  const [textLabel, text] = textField('Text to translate');
  const [searchLabel, search] = searchField();
  return panel('Translate', [textLabel], [searchLabel], async (signal) => {
    const request = { model, text: text.value, search: search.value, nbest: NBEST };
    const { translations, sourceWords } = await call('Translate', request, signal);
    return showResults('Translation', translations, (translation) =>
      showPhrases(sourceWords, translation),
    );
  });
}

function showPhrases(sourceWords: string[], { words, phrases }: Translation): HTMLElement {
  const bySource = phrases.toSorted((left, right) => left.sourceStart - right.sourceStart);
  return linkDiagram(
    bySource.map(({ sourceStart, sourceEnd }) =>
      sourceWords.slice(sourceStart, sourceEnd).join(' '),
    ),
    phrases.map(({ targetStart, targetEnd }) => words.slice(targetStart, targetEnd).join(' ')),
    phrases.map((phrase, target) => ({ source: bySource.indexOf(phrase), target })),
  );
}
