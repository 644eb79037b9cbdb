import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { fromLines, readLines, readMatchingLines, type TextSource } from './index.js';

function source(content: string | Uint8Array, chunkBytes = 1000): TextSource {
  const bytes = Buffer.from(content);
  const chunks = Array.from({ length: Math.ceil(bytes.length / chunkBytes) }, (_, index) =>
    bytes.subarray(index * chunkBytes, (index + 1) * chunkBytes),
  );
  return { name: 'in.txt', open: () => chunks };
}

test('lines are the same however the file was saved and wherever its chunks end', async () => {
  const line = fc.string({ unit: fc.constantFrom('a', ' ', 'é', '😀', '\u2028', '\u0085', '\f') });
  const form = fc.record({
    ending: fc.constantFrom('\n', '\r\n'),
    mark: fc.constantFrom('', '\ufeff'),
    lastEnding: fc.boolean(),
    gzip: fc.boolean(),
    chunkBytes: fc.integer({ min: 2, max: 40 }),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(line), form, async (some, saved) => {
      const lines = [...some, 'last'];
      const text = saved.mark + lines.join(saved.ending) + (saved.lastEnding ? saved.ending : '');
      const bytes = saved.gzip ? gzipSync(text) : text;
      expect(await readLines(source(bytes, saved.chunkBytes))).toEqual(lines);
    }),
  );
});

test('only a line feed ends a line', async () => {
  expect(await readLines(source('a\rb\n\nc\n'))).toEqual(['a\rb', '', 'c']);
  expect(await readLines(fromLines(['a\nb', 'c']))).toEqual(['a b', 'c']);
  expect(await readLines(source('\ufeff'))).toEqual([]);
});

test.each([
  [Buffer.from('a\nb\ncafé\n', 'latin1'), /in.txt, line 3: invalid UTF-8.*Latin-1/],
  [Buffer.from('\ufeffword\n', 'utf16le'), /line 1: .*UTF-16/],
  [Buffer.from('word\n', 'utf16le'), /line 1: .*UTF-16/],
  [Buffer.from('one\rtwo\r'), /lone CR/],
  [gzipSync('some text\n').subarray(0, -6), /cannot read in.txt: the gzip data is cut short/],
])('unreadable text is refused with its cause (%#)', async (bytes, message) => {
  await expect(readLines(source(bytes, 4))).rejects.toThrow(message);
});

test('a missing file is named', async () => {
  await expect(readLines('no such.txt')).rejects.toThrow('cannot read no such.txt: no such file');
});

test('matching texts may differ only by blank lines at the end', async () => {
  expect(await readMatchingLines(source('a\n\n'), source('x\ny\n \n\n'))).toEqual([
    ['a', ''],
    ['x', 'y'],
  ]);
  await expect(readMatchingLines(source('a\n'), source('x\ny\n'))).rejects.toThrow(
    /1 lines .* has 2/,
  );
});
