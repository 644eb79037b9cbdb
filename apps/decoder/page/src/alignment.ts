import { call } from './api.js';
import { note, section } from './dom.js';
import { linkDiagram } from './link-diagram.js';
import { panel, textField, type Panel } from './panel.js';
import { wordsOf } from './words.js';

export function alignmentPanel(model: string): Panel {
  const [sourceLabel, sourceBox] = textField('Source sentence, tokenised');
  const [targetLabel, targetBox] = textField('Target sentence, tokenised');
  return panel('Align', [sourceLabel, targetLabel], [], async (signal) => {
    const [source, target] = [sourceBox.value, targetBox.value];
    const { links, score } = await call('Align', { model, source, target }, signal);
    const diagram = linkDiagram(wordsOf(source), wordsOf(target), links);
    return [
      section(
        'Word links',
        note(`Pair score ${score.toFixed(3)}. Fainter links are less certain.`),
        diagram,
      ),
    ];
  });
}
