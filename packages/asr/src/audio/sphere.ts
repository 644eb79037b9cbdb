import type { ByteReader } from './byte-reader.js';
import { decodePcm, type Coding, type Samples } from './pcm.js';

const CODINGS: Record<string, Coding | undefined> = {
  pcm: 'signed',
  ulaw: 'mu-law',
  'mu-law': 'mu-law',
  alaw: 'a-law',
};
const MAX_HEADER_BYTES = 2 ** 20;

/** The header is lines of `name -type value`, after the magic string and its own length. */
async function readFields(reader: ByteReader): Promise<Map<string, string>> {
  const length = Number((await reader.peek(16)).toString('latin1', 8));
  if (!(length >= 16 && length <= MAX_HEADER_BYTES)) {
    throw reader.error('its SPHERE header is damaged. Copy it again.');
  }
  const header = (await reader.take(length)).toString('latin1');
  return new Map(
    [...header.matchAll(/^(\w+) +-\w+ +(\S+)/gm)].map((match) => [match[1], match[2]]),
  );
}

/** Decodes an uncompressed NIST SPHERE file as it is read. */
export async function* decodeSphere(reader: ByteReader): AsyncGenerator<Samples> {
  const fields = await readFields(reader);
  const codingName = fields.get('sample_coding') ?? 'pcm';
  const byteFormat = fields.get('sample_byte_format') ?? '01';
  const coding = CODINGS[codingName];
  if (!coding || byteFormat.startsWith('shortpack')) {
    throw reader.error(
      'it is a compressed SPHERE file. Convert it first: sph2pipe -f wav INPUT OUTPUT',
    );
  }
  const format = {
    coding,
    sampleBytes: Number(fields.get('sample_n_bytes') ?? (coding === 'signed' ? 2 : 1)),
    littleEndian: byteFormat.startsWith('0'),
    channels: Number(fields.get('channel_count') ?? 1),
    sampleRate: Number(fields.get('sample_rate')),
  };
  const frames = Number(fields.get('sample_count')) || Infinity;
  yield* decodePcm(reader, format, frames * format.channels * format.sampleBytes);
}
