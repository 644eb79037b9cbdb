import type { ByteReader } from './byte-reader.js';
import { CONVERT_ADVICE, decodePcm, type Coding, type PcmFormat, type Samples } from './pcm.js';

const CODINGS: Record<number, Coding | undefined> = {
  1: 'signed',
  3: 'float',
  6: 'a-law',
  7: 'mu-law',
};
const EXTENSIBLE = 0xfffe;
/** The length of the longest format chunk that says anything of use. */
const FORMAT_BYTES = 40;
/** A program that writes to a pipe cannot know the length, and gives 0 or one about this large. */
const UNKNOWN_LENGTH = 0x7fff0000;

function parseFormat(reader: ByteReader, chunk: Buffer, littleEndian: boolean): PcmFormat {
  const view = new DataView(new Uint8Array(FORMAT_BYTES).map((_, at) => chunk[at]).buffer);
  let tag = view.getUint16(0, littleEndian);
  if (tag === EXTENSIBLE) tag = view.getUint16(24, littleEndian);
  const coding = CODINGS[tag];
  if (!coding) throw reader.error(`it is a compressed WAV file (format ${tag}). ${CONVERT_ADVICE}`);
  const sampleBytes = Math.ceil(view.getUint16(14, littleEndian) / 8);
  return {
    coding: coding === 'signed' && sampleBytes === 1 ? 'unsigned' : coding,
    sampleBytes,
    littleEndian,
    channels: view.getUint16(2, littleEndian),
    sampleRate: view.getUint32(4, littleEndian),
  };
}

/** Decodes RIFF, RIFX and RF64 files as they are read. */
export async function* decodeWav(reader: ByteReader): AsyncGenerator<Samples> {
  const littleEndian = (await reader.take(12)).toString('latin1', 0, 4) !== 'RIFX';
  let format: PcmFormat | undefined;
  for (;;) {
    const header = await reader.take(8);
    const name = header.toString('latin1', 0, 4);
    const length = littleEndian ? header.readUInt32LE(4) : header.readUInt32BE(4);
    if (name === 'data') {
      if (!format) throw reader.error(`its audio comes before its format. ${CONVERT_ADVICE}`);
      const known = length > 0 && length < UNKNOWN_LENGTH;
      yield* decodePcm(reader, format, known ? length : Infinity);
      return;
    }
    if (name === 'fmt ') {
      format = parseFormat(reader, await reader.peek(Math.min(length, FORMAT_BYTES)), littleEndian);
    }
    await reader.skip(length + (length % 2));
  }
}
