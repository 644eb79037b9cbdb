import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BinaryReader } from '@bufbuild/protobuf/wire';
import { NoisyError } from '@noisy-channel/core';
import { fuzz } from '@noisy-channel/core/testing/fuzz';
import { CHUNK_BYTES, MAGIC } from './format.js';
import { VocabularyInfo } from './generated/noisy/corpus/v1/vocabulary.js';
import { FileRecord } from './generated/noisy/model/v1/file.js';
import {
  arrayOf,
  isModelFile,
  makePart,
  messageOf,
  partOf,
  readModel,
  writeModel,
} from './index.js';
import { inspectModel } from './inspect.js';

const folder = mkdtempSync(join(tmpdir(), 'noisy-'));
const path = join(folder, 'model');
afterAll(() => rmSync(folder, { recursive: true }));

const child = makePart(VocabularyInfo, { words: 2 }, { empty: new Int16Array(0) });
const weights = Float32Array.of(9, 0.5, -1).subarray(1);
const model = {
  kind: 'toy',
  options: { order: 3, smoothing: 'none' },
  inputs: { text: 'abc' },
  root: makePart(VocabularyInfo, { words: 7 }, { weights }, { child }),
};

async function bytesOf(written: Parameters<typeof writeModel>[1]) {
  await writeModel(path, written);
  return readFileSync(path);
}

function refusalOf(bytes: Uint8Array | string) {
  writeFileSync(path, bytes);
  try {
    readModel(path);
  } catch (error) {
    if (error instanceof NoisyError && error.code === 'bad-model') return error.message;
    throw error;
  }
  throw new Error('the file was accepted');
}

test('a model comes back whole, in shared memory', async () => {
  await writeModel(path, model);
  const { root, ...header } = readModel(path, 'toy');
  expect(header).toEqual({
    kind: 'toy',
    formatVersion: 1,
    options: { order: '3', smoothing: 'none' },
    inputs: { text: 'abc' },
  });
  expect([...arrayOf(root, 'weights', Float32Array)]).toEqual([0.5, -1]);
  expect(String(root.arrays.weights.buffer)).toBe('[object SharedArrayBuffer]');
  expect(messageOf(partOf(root, 'child'), VocabularyInfo)).toEqual({ words: 2 });
  expect(() => arrayOf(root, 'weights', Int32Array)).toThrow(/no Int32Array called weights/);
  expect(() => readModel(path, 'other')).toThrow(/kind "toy", but "other" is needed/);
  expect(isModelFile(path)).toBe(true);
});

test('any protobuf reader can walk the records', async () => {
  const reader = new BinaryReader((await bytesOf(model)).subarray(MAGIC.length));
  const kinds = [];
  while (reader.pos < reader.len) {
    kinds.push(Object.entries(FileRecord.decode(reader.bytes())).find(([, value]) => value)?.[0]);
  }
  expect(kinds).toEqual(['header', 'part', 'array', 'chunk', 'part', 'array', 'trailer']);
});

test('the bytes depend neither on the order of names nor on how an array is streamed', async () => {
  const values = new Int32Array(CHUNK_BYTES / 4 + 10).map((_, index) => index);
  const whole = await bytesOf({ ...model, root: { ...model.root, arrays: { values, weights } } });
  const pieces = () => [values.subarray(0, 5), values.subarray(5, 5), values.subarray(5)];
  const streamed = await bytesOf({
    ...model,
    options: { smoothing: 'none', order: 3 },
    root: {
      ...model.root,
      arrays: { weights, values: { type: 'Int32Array', length: values.length, pieces } },
    },
  });
  expect(streamed.equals(whole)).toBe(true);
  expect(readModel(path).root.arrays.values.every((value, index) => value === index)).toBe(true);
});

test('every truncation and every flipped bit is refused', async () => {
  const bytes = await bytesOf(model);
  for (let length = MAGIC.length; length < bytes.length; length++) {
    expect(refusalOf(bytes.subarray(0, length))).toMatch(/cut short/);
  }
  for (let bit = 0; bit < 8 * bytes.length; bit++) {
    const damaged = Buffer.from(bytes);
    damaged[bit >> 3] ^= 1 << (bit & 7);
    expect(refusalOf(damaged)).toContain(path);
  }
  expect(refusalOf(Buffer.concat([bytes, bytes]))).toMatch(/damaged/);
});

test('empty, foreign and newer files are told apart', async () => {
  const bytes = await bytesOf(model);
  bytes[bytes.indexOf('toy') + 4] = 9;
  expect(refusalOf(bytes)).toMatch(/newer format version 9/);
  expect(refusalOf('')).toMatch(/is empty/);
  expect(refusalOf('\\data\\\nngram 1=3\n')).toMatch(/not a Noisy Channel model/);
  expect(isModelFile(path)).toBe(false);
});

test('inspection decodes messages from the schemas alone', async () => {
  await writeModel(path, model);
  expect(inspectModel(path).root).toMatchObject({
    type: 'noisy.corpus.v1.VocabularyInfo',
    fields: { words: 7 },
    bytes: 8,
    arrays: { weights: { type: 'float32', length: 2 } },
    parts: { child: { fields: { words: 2 } } },
  });
});

test('a file with pieces cut, repeated or overwritten never loads as another model', async () => {
  const whole = await bytesOf(model);
  const expected = readModel(path);
  await fuzz(whole, (bytes) => {
    writeFileSync(path, bytes);
    expect(readModel(path)).toEqual(expected);
  });
});
