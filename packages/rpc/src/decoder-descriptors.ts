import { readFileSync } from 'node:fs';
import { BinaryReader } from '@bufbuild/protobuf/wire';

/** The decoder service's schema with its comments, as one encoded FileDescriptorProto a file. */
export function decoderDescriptors(): Uint8Array[] {
  const set = new BinaryReader(readFileSync(new URL('../dist/decoder.binpb', import.meta.url)));
  const files: Uint8Array[] = [];
  // A FileDescriptorSet has no field but its files.
  while (set.pos < set.len) {
    set.tag();
    files.push(set.bytes());
  }
  return files;
}
