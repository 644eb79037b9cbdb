import {
  NoisyError,
  typeNameOf,
  type ArrayType,
  type ArrayTypeName,
  type TypedArray,
} from '@noisy-channel/core';

/** An array that is written piece by piece, for models that do not fit in memory. */
export interface StreamedArray {
  type: ArrayTypeName;
  length: number;
  pieces(): Iterable<TypedArray>;
}

/**
 * One node of a model: a small protobuf message, named arrays and further parts. It is plain data,
 * so a loaded part reaches other threads without a copy of its arrays.
 */
export interface ModelPart<Array = TypedArray> {
  /** The full name of the message's type. */
  type: string;
  message: Uint8Array;
  arrays: Record<string, Array>;
  parts: Record<string, ModelPart<Array>>;
}

export interface Model<Array = TypedArray> {
  /** What the file holds, such as `language-model`. */
  kind: string;
  /** The modelling options: never a path, a thread count or a memory limit. Read back as text. */
  options: Record<string, string | number | boolean>;
  /** The hash of each input, by its role. */
  inputs: Record<string, string>;
  root: ModelPart<Array>;
}

/** The functions that ts-proto generates for a message. */
export interface MessageType<Message> {
  readonly $type: string;
  encode(message: Message): { finish(): Uint8Array };
  decode(bytes: Uint8Array): Message;
}

export function makePart<Message, Array = TypedArray>(
  type: MessageType<Message>,
  message: NoInfer<Message>,
  arrays: Record<string, NoInfer<Array>> = {},
  parts: Record<string, ModelPart<NoInfer<Array>>> = {},
): ModelPart<Array> {
  return { type: type.$type, message: type.encode(message).finish(), arrays, parts };
}

export function messageOf<Message>(part: ModelPart, type: MessageType<Message>): Message {
  if (part.type !== type.$type)
    throw malformed(`it has a ${part.type} in place of a ${type.$type}`);
  return type.decode(part.message);
}

export function arrayOf<T extends TypedArray>(
  part: ModelPart,
  name: string,
  type: ArrayType<T>,
): T {
  if (!Object.hasOwn(part.arrays, name) || typeNameOf(part.arrays[name]) !== type.name) {
    throw malformed(`its ${part.type} has no ${type.name} called ${name}`);
  }
  return part.arrays[name] as T;
}

export function partOf(part: ModelPart, name: string): ModelPart {
  if (!Object.hasOwn(part.parts, name)) throw malformed(`its ${part.type} has no ${name}`);
  return part.parts[name];
}

function malformed(problem: string): NoisyError {
  return new NoisyError('bad-model', `the model is malformed: ${problem}. Train it again.`);
}
