import fc from 'fast-check';
import { NO_PHRASE, PhraseTable } from './phrase-table.js';
import { hashPhrase } from './table-arrays.js';
import { PhraseTableBuilder } from './table-builder.js';

const phrase = (minLength: number) =>
  fc.array(fc.integer({ min: 0, max: 3 }), { minLength, maxLength: 3 });

function targetsOf(table: PhraseTable, source: number[]) {
  const found = table.find(Int32Array.from(source));
  if (found === NO_PHRASE) return [];
  const entries = [];
  for (let entry = table.firstEntry(found); entry < table.firstEntry(found + 1); entry++) {
    entries.push({ target: [...table.targetOf(entry)], score: table.score(entry, 0) });
  }
  return entries;
}

test('a table finds exactly the entries that were added, in their order', () => {
  const entry = fc.record({ source: phrase(1), target: phrase(0), score: fc.nat(99) });
  fc.assert(
    fc.property(fc.array(entry, { maxLength: 60 }), phrase(1), (entries, other) => {
      const builder = new PhraseTableBuilder({ scoreColumns: 1 });
      for (const { source, target, score } of entries)
        builder.add({ source, target, scores: [score] });
      const table = PhraseTable.fromPart(builder.build().toPart());
      for (const source of [other, ...entries.map((added) => added.source)]) {
        const expected = entries.filter((added) => String(added.source) === String(source));
        expect(targetsOf(table, source)).toEqual(
          expected.map(({ target, score }) => ({ target, score })),
        );
      }
    }),
  );
});

test('phrases with the same hash stay apart', () => {
  const seen = new Map<number, number[]>();
  let clash: number[][] | undefined;
  for (let index = 0; !clash; index++) {
    const words = [index % 97, index % 1009, index];
    const hash = hashPhrase(Int32Array.from(words), 0, 3);
    const earlier = seen.get(hash);
    if (earlier) clash = [words, earlier];
    seen.set(hash, words);
  }
  const builder = new PhraseTableBuilder({ scoreColumns: 1 });
  for (const score of [0, 1, 2, 3])
    builder.add({ source: clash[score % 2], target: [], scores: [score] });
  const table = builder.build();
  expect(clash.map((source) => targetsOf(table, source).map(({ score }) => score))).toEqual([
    [0, 2],
    [1, 3],
  ]);
});
