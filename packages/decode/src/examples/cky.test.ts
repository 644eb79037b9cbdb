import { COUNTING, insideOutside, kBest, logSemiring } from '../index.js';
import { bracket, parse, type Rule } from './cky.js';

const RULES: Rule[] = [
  { symbol: 'S', to: ['NP', 'VP'], probability: 1 },
  { symbol: 'VP', to: ['V', 'NP'], probability: 0.7 },
  { symbol: 'VP', to: ['VP', 'PP'], probability: 0.3 },
  { symbol: 'NP', to: ['NP', 'PP'], probability: 0.4 },
  { symbol: 'PP', to: ['P', 'NP'], probability: 1 },
  { symbol: 'NP', to: ['we'], probability: 0.1 },
  { symbol: 'NP', to: ['stars'], probability: 0.3 },
  { symbol: 'NP', to: ['lenses'], probability: 0.2 },
  { symbol: 'V', to: ['saw'], probability: 1 },
  { symbol: 'P', to: ['with'], probability: 1 },
];

test('both attachments are found, the likelier first', () => {
  const forest = parse(RULES, 'S', 'we saw stars with lenses'.split(' '));
  expect(kBest(forest, 5).map(({ labels }) => bracket(RULES, labels))).toEqual([
    '(S (NP we) (VP (V saw) (NP (NP stars) (PP (P with) (NP lenses)))))',
    '(S (NP we) (VP (VP (V saw) (NP stars)) (PP (P with) (NP lenses))))',
  ]);
  const { total } = insideOutside(forest, logSemiring());
  expect(Math.exp(total)).toBeCloseTo(0.1 * 0.3 * 0.2 * 0.7 * (0.4 + 0.3), 12);
});

test('binary trees are counted by the Catalan numbers', () => {
  const rules: Rule[] = [
    { symbol: 'X', to: ['X', 'X'], probability: 0.5 },
    { symbol: 'X', to: ['a'], probability: 0.5 },
  ];
  const forest = parse(rules, 'X', new Array(21).fill('a'));
  expect(insideOutside(forest, COUNTING).total).toBe(6564120420n);
});

test('a sentence outside the grammar has no parse', () => {
  const forest = parse(RULES, 'S', ['saw', 'we']);
  expect(insideOutside(forest, COUNTING).total).toBe(0n);
  expect(kBest(forest, 1)).toEqual([]);
});
