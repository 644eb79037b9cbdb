import fc from 'fast-check';
import { NONE, Ranking } from './ranking.js';

test('gives indices as a stable sort would, as far as the margin', () => {
  const ranking = new Ranking();
  const score = fc.oneof(
    fc.integer({ min: -3, max: 3 }),
    fc.double({ min: -1e4, max: 0, noNaN: true }),
  );
  const margins = fc.constantFrom(Infinity, 2.5, 100.5);
  fc.assert(
    fc.property(fc.array(score, { minLength: 1, size: 'medium' }), margins, (scores, margin) => {
      ranking.reset(Float64Array.from([...scores, 99]), scores.length, margin);
      const near = [...scores.keys()].filter((at) => scores[at] >= Math.max(...scores) - margin);
      expect(near.map(() => ranking.take())).toEqual(
        near.toSorted((a, b) => scores[b] - scores[a]),
      );
      expect(ranking.take()).toBe(NONE);
    }),
  );
});
