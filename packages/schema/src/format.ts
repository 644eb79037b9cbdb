import type { ArrayTypeName } from '@noisy-channel/core';
import { ElementType } from './generated/noisy/model/v1/file.js';

export const MAGIC: Buffer = Buffer.from('NOISYCH\n');

/** Raise it whenever an older release would misread a new file. */
export const FORMAT_VERSION = 1;

/** Arrays are cut at multiples of this, however they were handed to the writer. */
export const CHUNK_BYTES: number = 16 * 2 ** 20;

/** The key of `FileRecord.chunk`: field 4, length-delimited. */
export const CHUNK_KEY: number = (4 << 3) | 2;

export const ELEMENT_TYPES: Record<ArrayTypeName, ElementType> = {
  Uint8Array: ElementType.ELEMENT_TYPE_UINT8,
  Int8Array: ElementType.ELEMENT_TYPE_INT8,
  Uint16Array: ElementType.ELEMENT_TYPE_UINT16,
  Int16Array: ElementType.ELEMENT_TYPE_INT16,
  Uint32Array: ElementType.ELEMENT_TYPE_UINT32,
  Int32Array: ElementType.ELEMENT_TYPE_INT32,
  Float32Array: ElementType.ELEMENT_TYPE_FLOAT32,
  Float64Array: ElementType.ELEMENT_TYPE_FLOAT64,
};
