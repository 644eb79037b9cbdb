import fc from 'fast-check';
import { cutBatches } from './batches.js';

test('batches hold each shard that is not done, once', () => {
  fc.assert(
    fc.property(
      fc.array(fc.boolean(), { size: 'medium' }),
      fc.integer({ min: 1, max: 9 }),
      (done, slots) => {
        const held = cutBatches(done, slots).flatMap(([start, end]) =>
          Array.from({ length: end - start }, (_, offset) => start + offset),
        );
        expect(held).toEqual([...done.keys()].filter((index) => !done[index]));
      },
    ),
  );
});
