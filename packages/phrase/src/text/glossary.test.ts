import { fuzz } from '@noisy-channel/core/testing/fuzz';
import { Glossary } from './glossary.js';

test('a damaged glossary is refused, or has both sides of each term', () =>
  fuzz('Hund\thound\n"New York"\tthe Big Apple\n', async (bytes) => {
    const glossary = await Glossary.read({ name: 'terms.tsv', open: () => [bytes] });
    for (const { source, target } of glossary.termsIn('Hund in New York'))
      expect([source, target]).not.toContain('');
  }));
