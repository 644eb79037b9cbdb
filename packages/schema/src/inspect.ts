import { readFileSync } from 'node:fs';
import { byteSize, typeNameOf } from '@noisy-channel/core';
import protobuf from 'protobufjs';
import 'protobufjs/ext/descriptor.js';
import type { Model, ModelPart } from './model.js';
import { readModel } from './read-model.js';

export interface PartSummary {
  type: string;
  /** The fields of the part's message. */
  fields: Record<string, unknown>;
  /** The size of its arrays and of those of its parts. */
  bytes: number;
  arrays: Record<string, { type: string; length: number; bytes: number }>;
  parts: Record<string, PartSummary>;
}

export interface ModelSummary extends Omit<Model, 'root'> {
  formatVersion: number;
  root: PartSummary;
}

/** Describes a model file of any kind from the schemas alone, without the package that uses it. */
export function inspectModel(path: string): ModelSummary {
  const { root, ...header } = readModel(path);
  const descriptors = readFileSync(new URL('../dist/descriptors.binpb', import.meta.url));
  return { ...header, root: summarise(root, protobuf.Root.fromDescriptor(descriptors)) };
}

function summarise(part: ModelPart, schemas: protobuf.Root): PartSummary {
  const type = schemas.lookupType(part.type);
  const conversion = { longs: Number, enums: String, bytes: String, defaults: true };
  return {
    type: part.type,
    fields: type.toObject(type.decode(part.message), conversion),
    bytes: arrayBytes(part),
    arrays: mapValues(part.arrays, (array) => ({
      type: typeNameOf(array).replace('Array', '').toLowerCase(),
      length: array.length,
      bytes: array.byteLength,
    })),
    parts: mapValues(part.parts, (child) => summarise(child, schemas)),
  };
}

function mapValues<From, To>(
  values: Record<string, From>,
  convert: (value: From) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, convert(value)]));
}

function arrayBytes({ arrays, parts }: ModelPart): number {
  return Object.values(parts).reduce((sum, part) => sum + arrayBytes(part), byteSize(arrays));
}
