import fc from 'fast-check';
import { Ranking } from './ranking.js';

test('gives indices as a stable sort would', () => {
  const ranking = new Ranking();
  const score = fc.oneof(
    fc.integer({ min: -3, max: 3 }),
    fc.double({ min: -1e4, max: 0, noNaN: true }),
  );
  fc.assert(
    fc.property(fc.array(score, { minLength: 1, size: 'medium' }), (scores) => {
      ranking.reset(Float64Array.from([...scores, 99]), scores.length);
      expect(scores.map(() => ranking.take())).toEqual(
        [...scores.keys()].sort((a, b) => scores[b] - scores[a]),
      );
    }),
  );
});
