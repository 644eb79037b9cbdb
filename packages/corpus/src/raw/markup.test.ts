import fc from 'fast-check';
import { detokenizeWithMarkup, extractMarkup, projectMarkup } from '../raw.js';

function carry(text: string, translation: string, links: [number, number][]) {
  const { tokens, markup } = extractMarkup(text);
  const words = translation.split(' ').filter(Boolean);
  return detokenizeWithMarkup(words, projectMarkup(markup, links, tokens.length, words.length));
}

test.each([
  'Press <b>OK</b>, then <a href="x y"><i>go</i> on</a>.',
  '<p>One<br/>two <img src="a"> three</p>',
  'Stray </b> and <i>open',
  '<hr/>',
])('tags return to their places in %s', (text) => {
  const { tokens, markup } = extractMarkup(text);
  expect(tokens.join(' ')).not.toContain('<');
  expect(detokenizeWithMarkup(tokens, markup)).toBe(text);
});

test('tags follow their words', () => {
  const links: [number, number][] = [
    [0, 0],
    [1, 2],
    [2, 1],
    [3, 3],
  ];
  expect(carry('<p>the <b>red</b> <i>car</i>.</p><br/>', 'la voiture rouge .', links)).toBe(
    '<p>la <i>voiture</i> <b>rouge</b>.</p><br/>',
  );
  expect(carry('the <x/>red car.', 'la voiture rouge .', links)).toBe('la voiture <x/>rouge.');
});

test('whatever the links, each tag and word appears once and nesting is kept', () => {
  const content = fc.letrec<{ text: string }>((tie) => ({
    text: fc
      .array(
        fc.oneof(
          { maxDepth: 3 },
          fc.constantFrom('w ', '<br/>'),
          tie('text').map((inner) => `<b>${inner}</b>`),
        ),
        { maxLength: 4 },
      )
      .map((parts) => parts.join('')),
  })).text;
  /** The tree of tags, whatever the order of siblings. */
  const shape = (elements: ReturnType<typeof extractMarkup>['markup']): string =>
    elements
      .map(({ open, close, children }) => open + shape(children) + close)
      .sort()
      .join('');
  fc.assert(
    fc.property(content, fc.array(fc.tuple(fc.nat(), fc.nat(4))), (text, pairs) => {
      const source = extractMarkup(text);
      const links =
        source.tokens.length === 0
          ? []
          : pairs.map(([from, to]): [number, number] => [from % source.tokens.length, to]);
      const target = extractMarkup(carry(text, 'a b c d e', links));
      expect(target.tokens).toEqual(['a', 'b', 'c', 'd', 'e']);
      expect(shape(target.markup)).toBe(shape(source.markup));
    }),
  );
});
