import { closeSync, openSync } from 'node:fs';
import {
  ARRAY_TYPES,
  fileError,
  NoisyError,
  sharedArray,
  type ArrayType,
  type ArrayTypeName,
  type TypedArray,
} from '@noisy-channel/core';
import { ELEMENT_TYPES, FORMAT_VERSION } from './format.js';
import type { ArrayStart, Entry, Header } from './generated/noisy/model/v1/file.js';
import type { Model, ModelPart } from './model.js';
import { RecordReader } from './record-reader.js';

export interface LoadedModel extends Model {
  formatVersion: number;
}

/** Whether a file starts as a model file does, for commands that also take other formats. */
export function isModelFile(path: string): boolean {
  return withRecords(path, (records) => records.readMagic());
}

/**
 * Loads and verifies a model file. Each array is read straight into shared memory of its own.
 * @param kinds The kinds that the caller can use; any, if left out.
 */
export function readModel(path: string, ...kinds: string[]): LoadedModel {
  return withRecords(path, (records) => {
    const { kind, formatVersion, options, inputs } = readHeader(path, records);
    const root = readParts(records);
    if (kinds.length > 0 && !kinds.includes(kind)) {
      throw refusal(
        `${path} holds a model of kind "${kind}", but "${kinds.join('" or "')}" is needed.`,
      );
    }
    return { kind, formatVersion, options: toRecord(options), inputs: toRecord(inputs), root };
  });
}

function withRecords<T>(path: string, read: (records: RecordReader) => T): T {
  try {
    const descriptor = openSync(path, 'r');
    try {
      return read(new RecordReader(path, descriptor));
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    throw fileError('read', path, error);
  }
}

function readHeader(path: string, records: RecordReader): Header {
  if (records.atEnd) throw refusal(`${path} is empty, not a model file. Check the path.`);
  if (!records.readMagic()) {
    throw refusal(`${path} is not a Noisy Channel model file. Name one that noisy wrote.`);
  }
  const { header } = records.readRecord();
  if (!header) throw records.damaged();
  if (header.formatVersion > FORMAT_VERSION) {
    throw refusal(
      `${path} has the newer format version ${header.formatVersion}; this release reads up to ${FORMAT_VERSION}. Upgrade Noisy Channel.`,
    );
  }
  return header;
}

function readParts(records: RecordReader): ModelPart {
  const byPath = new Map<string, ModelPart>();
  const find = (path: string[]): ModelPart => {
    const part = byPath.get(JSON.stringify(path));
    if (!part) throw records.damaged();
    return part;
  };
  for (let current: string[] = []; ;) {
    const { checksum } = records;
    const { part, array, trailer } = records.readRecord();
    if (part) {
      current = part.path;
      const added = { type: part.type, message: part.message, arrays: {}, parts: {} };
      byPath.set(JSON.stringify(current), added);
      if (current.length > 0) find(current.slice(0, -1)).parts[current[current.length - 1]] = added;
    } else if (array) {
      find(current).arrays[array.name] = readArray(records, array);
    } else if (trailer?.checksum === checksum && records.atEnd) {
      return find([]);
    } else {
      throw records.damaged();
    }
  }
}

function readArray(records: RecordReader, { elementType, length }: ArrayStart): TypedArray {
  const names = Object.keys(ELEMENT_TYPES) as ArrayTypeName[];
  const name = names.find((candidate) => ELEMENT_TYPES[candidate] === elementType);
  if (!name) throw records.damaged();
  const type: ArrayType = ARRAY_TYPES[name];
  records.require(length * type.BYTES_PER_ELEMENT);
  const array = sharedArray(type, length);
  records.readChunks(array.buffer);
  return array;
}

function toRecord(entries: Entry[]): Record<string, string> {
  return Object.fromEntries(entries.map(({ name, value }) => [name, value]));
}

function refusal(message: string): NoisyError {
  return new NoisyError('bad-model', message);
}
