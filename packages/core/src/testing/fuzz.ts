import fc from 'fast-check';
import { NoisyError } from '../errors.js';

const HOSTILE = ['', ' ', '\t', '\n', '\r', '-1', '0', '99999999999', '1e999', 'NaN', '__proto__'];

/** A well-formed file after a few edits: pieces cut, repeated or overwritten, or its end lost. */
function damaged(sample: string | Uint8Array): fc.Arbitrary<Buffer> {
  const whole = Buffer.from(sample);
  const place = fc.nat(whole.length);
  const replacement = fc.oneof(
    fc.constantFrom(...HOSTILE).map((text) => Buffer.from(text)),
    fc.uint8Array({ maxLength: 4 }),
    fc.tuple(place, fc.nat(40)).map(([start, length]) => whole.subarray(start, start + length)),
  );
  const removed = fc.oneof({ arbitrary: fc.nat(8), weight: 9 }, fc.constant(Infinity));
  return fc
    .array(fc.tuple(place, removed, replacement), { minLength: 1, maxLength: 3 })
    .map((edits) =>
      edits.reduce(
        (bytes, [at, length, added]) =>
          Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + length)]),
        whole,
      ),
    );
}

/** Each damaged copy must be refused with a NoisyError, or pass what `read` asserts of its result. */
export async function fuzz(
  sample: string | Uint8Array,
  read: (bytes: Buffer) => unknown,
  numRuns = 300,
): Promise<void> {
  await read(Buffer.from(sample));
  const property = fc.asyncProperty(damaged(sample), async (bytes) => {
    try {
      await read(bytes);
    } catch (error) {
      if (!(error instanceof NoisyError)) throw error;
    }
  });
  await fc.assert(property, { numRuns });
}
