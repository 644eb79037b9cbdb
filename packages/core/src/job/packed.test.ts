import fc from 'fast-check';
import { contentHash, DamagedData, pack, share, unpackStream } from '../index.js';

const { plain } = fc.letrec((tie) => ({
  plain: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(undefined, null, true, -0, NaN, -Infinity, 'list'),
    fc.double(),
    fc.string({ unit: 'binary' }),
    fc.uint8Array(),
    fc.int32Array().map((array) => array.subarray(1)),
    fc.float64Array(),
    fc.array(tie('plain'), { maxLength: 4 }),
    fc.dictionary(fc.string({ maxLength: 3 }), tie('plain'), { maxKeys: 4 }),
  ),
}));

const bytesOf = (value: unknown) => Buffer.concat(pack(value));

test('plain data comes back from chunks of any size', () =>
  fc.assert(
    fc.asyncProperty(plain, fc.integer({ min: 1, max: 40 }), async (value, size) => {
      const bytes = bytesOf(value);
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
        bytes.subarray(at * size, (at + 1) * size),
      );
      expect(await unpackStream(chunks)).toEqual(value);
    }),
  ));

test('every flipped byte, every cut and any extra byte is noticed', async () => {
  const bytes = bytesOf({ name: 'x', counts: Int32Array.of(1, 2, 3) });
  for (let at = 0; at < bytes.length; at++) {
    const flipped = bytes.map((byte, index) => (index === at ? byte ^ 1 : byte));
    await expect(unpackStream([flipped])).rejects.toThrow(DamagedData);
    await expect(unpackStream([bytes.subarray(0, at)])).rejects.toThrow(DamagedData);
  }
  await expect(unpackStream([bytes, Uint8Array.of(0)])).rejects.toThrow(DamagedData);
});

test('the hash follows the content, not where it lies', () => {
  const value = { ids: Int32Array.of(9, 1, 2).subarray(1), weight: 0 };
  expect(contentHash(share(value))).toBe(contentHash(value));
  const others = [{ weight: -0 }, { ids: Uint32Array.of(1, 2) }, { ids: Int32Array.of(1, 3) }];
  for (const other of others)
    expect(contentHash({ ...value, ...other })).not.toBe(contentHash(value));
});

test('what is not plain data is refused, not emptied', async () => {
  expect(() => pack({ words: new Map([['a', 1]]) })).toThrow('a Map is not plain data');
  const pointer = { spilledType: 'Uint8Array', descriptor: 0, position: 0, length: 9 };
  await expect(unpackStream(pack(pointer))).rejects.toThrow('refers to a file');
});
