import fc from 'fast-check';
import { HEURISTICS, symmetrize, type Heuristic } from './symmetrize.js';

const parse = (line: string) =>
  line.split(' ').map((link) => ({ source: Number(link[0]), target: Number(link[2]) }));
const combine = (...given: Parameters<typeof symmetrize>) =>
  symmetrize(...given).map(({ source, target }) => `${source}-${target}`);

test.each<[Heuristic, string]>([
  ['intersection', '0-0'],
  ['grow', '0-0 0-1'],
  ['grow-diag', '0-0 0-1 1-2'],
  ['grow-diag-final-and', '0-0 0-1 1-2 4-5'],
  ['grow-diag-final', '0-0 0-1 1-2 4-5 6-0'],
  ['union', '0-0 0-1 1-2 4-0 4-5 6-0'],
])('%s', (heuristic, expected) => {
  const links = combine(parse('0-0 0-1 1-2 4-5'), parse('0-0 4-0 6-0'), heuristic);
  expect(links.join(' ')).toBe(expected);
});

test('every heuristic lies between the intersection and the union', () => {
  const links = fc.array(fc.record({ source: fc.nat(6), target: fc.nat(6) }));
  fc.assert(
    fc.property(links, links, fc.constantFrom(...HEURISTICS), (forward, backward, heuristic) => {
      const found = combine(forward, backward, heuristic);
      expect(found).toEqual(expect.arrayContaining(combine(forward, backward, 'intersection')));
      expect(combine(forward, backward, 'union')).toEqual(expect.arrayContaining(found));
      expect(found).toEqual([...new Set(found)].sort());
    }),
  );
});
