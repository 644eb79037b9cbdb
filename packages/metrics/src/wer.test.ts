import fc from 'fast-check';
import { corpusScore } from './metric.js';
import { wer } from './wer.js';

/** The substitutions, insertions and deletions of every alignment. */
function alignments(heard: string[], said: string[]): number[][] {
  if (heard.length === 0 || said.length === 0) return [[0, heard.length, said.length]];
  return [
    ...alignments(heard.slice(1), said.slice(1)).map(([s, i, d]) => [
      s + Number(heard[0] !== said[0]),
      i,
      d,
    ]),
    ...alignments(heard.slice(1), said).map(([s, i, d]) => [s, i + 1, d]),
    ...alignments(heard, said.slice(1)).map(([s, i, d]) => [s, i, d + 1]),
  ];
}

test('counts the fewest edits, and among those the fewest substitutions', () => {
  const words = fc.array(fc.constantFrom('a', 'b', 'c'), { maxLength: 5 });
  const total = ([s, i, d]: number[]) => s + i + d;
  fc.assert(
    fc.property(words, words, (heard, said) => {
      const [best] = alignments(heard, said).sort((a, b) => total(a) - total(b) || a[0] - b[0]);
      expect(wer().statistics(heard.join(' '), [said.join('  ')])).toEqual([...best, said.length]);
    }),
  );
});

test('ignores letter case unless told not to', () => {
  const texts: [string[], string[]] = [
    ['Straße b', 'x'],
    ['STRASSE b', 'c d'],
  ];
  expect(corpusScore(wer(), ...texts)).toBe(50);
  expect(corpusScore(wer({ caseSensitive: true }), ...texts)).toBe(75);
});
