import { fuzz } from '@noisy-channel/core/testing/fuzz';
import { alignmentScore, parseLinks } from './aer.js';

const parse = (...lines: string[]) => lines.map((line, at) => parseLinks(line, 'gold', at + 1));

test('weighs precision by possible links and recall by sure ones', () => {
  const score = alignmentScore(
    parse('0-0 1-1 1?2 0?0', '0p0 2-2'),
    parse('0-0 1-2:0.5 3-3 0-0', '2-2'),
  );
  expect(score.precision).toBeCloseTo(75);
  expect(score.recall).toBeCloseTo(200 / 3);
  expect(score.aer).toBeCloseTo(100 * (1 - (2 + 3) / (4 + 3)));
});

test('no links at all is all error', () => {
  expect(alignmentScore(parse('0-0'), parse(''))).toEqual({ aer: 100, precision: 0, recall: 0 });
});

test('refuses what is not a link, and gold without sure links', () => {
  expect(() => parse('0-0', '1 2 3 S')).toThrow(/gold, line 2: "1" is not a link/);
  expect(() => alignmentScore(parse('0?0'), parse('0-0'))).toThrow(/no sure links/);
});

test('damaged links are refused, or have whole positions', () =>
  fuzz('0-0 1?2 3p1 10-11:0.75', (bytes) => {
    for (const { source, target } of parseLinks(String(bytes), 'links', 1))
      expect(
        [source, target].every((position) => Number.isInteger(position) && position >= 0),
      ).toBe(true);
  }));
