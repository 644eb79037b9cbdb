import fc from 'fast-check';
import { ExactGrid, FloatList, IntList, MaxHeap, PairMap, Random } from './index.js';

test('the heap pops what a sorted list would', () => {
  const operations = fc.array(fc.option(fc.integer({ min: -20, max: 20 })), { size: 'large' });
  fc.assert(
    fc.property(operations, (priorities) => {
      const heap = new MaxHeap();
      const waiting: number[] = [];
      priorities.forEach((priority, item) => {
        if (priority !== null) {
          heap.push(item, priority);
          waiting.push(priority);
        } else if (waiting.length > 0) {
          const best = waiting.sort((left, right) => left - right).pop();
          expect(heap.topPriority).toBe(best);
          expect(priorities[heap.pop()]).toBe(best);
        }
        expect(heap.size).toBe(waiting.length);
      });
    }),
    { numRuns: 30 },
  );
});

test('the pair map agrees with a Map through growth and clearing', () => {
  const key = fc.oneof(fc.integer({ min: -3, max: 3 }), fc.integer());
  const rounds = fc.array(
    fc.array(fc.tuple(key, key, fc.boolean()), { maxLength: 200, size: 'max' }),
  );
  fc.assert(
    fc.property(rounds, (rounds) => {
      const map = new PairMap(1);
      for (const entries of rounds) {
        map.clear();
        const model = new Map<string, number>();
        entries.forEach(([first, second, overwrite], value) => {
          const name = `${first} ${second}`;
          expect(map.get(first, second)).toBe(model.get(name) ?? -1);
          if (overwrite || !model.has(name)) model.set(name, value);
          if (overwrite) map.set(first, second, value);
          else expect(map.getOrAdd(first, second, value)).toBe(model.get(name));
        });
        expect(map.size).toBe(model.size);
      }
    }),
    { numRuns: 20 },
  );
});

test('lists keep their values as they grow', () => {
  const values = Array.from({ length: 100 }, (_, index) => index - 50);
  for (const list of [new IntList(), new FloatList()]) {
    for (const value of values) list.push(value);
    expect([...list.toArray()]).toEqual(values);
  }
});

test('rounded statistics sum to the same bits in any order', () => {
  const grid = ExactGrid.holding(1e6);
  fc.assert(
    fc.property(fc.array(fc.double({ min: -1e3, max: 1e3, noNaN: true })), (values) => {
      const rounded = [...grid.roundAll(Float64Array.from(values))];
      const sum = (terms: number[]) => terms.reduce((total, term) => total + term, 0);
      expect(sum(rounded.toSorted((left, right) => left - right))).toBe(sum(rounded));
      expect(sum(rounded)).toBeCloseTo(sum(values), 6);
    }),
  );
  expect(() => grid.add(Float64Array.of(grid.limit), Float64Array.of(1))).toThrow(/exact sums/);
});

test('random streams repeat, differ from each other and are even', () => {
  const draw = (random: Random) => Array.from({ length: 10_000 }, () => random.below(10));
  const digits = draw(new Random(1));
  expect(draw(new Random(1))).toEqual(digits);
  expect(draw(new Random(1, 1))).not.toEqual(digits);
  for (let digit = 0; digit < 10; digit++) {
    expect(Math.abs(digits.filter((drawn) => drawn === digit).length - 1000)).toBeLessThan(120);
  }
});
