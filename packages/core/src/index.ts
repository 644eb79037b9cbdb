export { checkWritable, writeAtomically, writeTogether, type Chunks } from './atomic-file.js';
export { collectGarbage } from './collect-garbage.js';
export {
  fileError,
  fromOutcome,
  lineError,
  NoisyError,
  toOutcome,
  type ErrorCode,
  type Outcome,
} from './errors.js';
export { ExactGrid } from './exact-sum.js';
export { FloatList, IntList } from './growable.js';
export { MaxHeap } from './heap.js';
export { DEFAULT_CHECKPOINT_INTERVAL, type CheckpointOptions } from './job/checkpoints.js';
export type {
  AnyJob,
  Job,
  JobResult,
  JobTypes,
  MapResult,
  Reducer,
  ShardContext,
} from './job/job.js';
export { readPacked, writePacked } from './job/packed-file.js';
export {
  contentHash,
  DamagedData,
  pack,
  storedHash,
  unpackStream,
  type Allocate,
} from './job/packed.js';
export { byteSize, mapArrays, rewrite, share } from './job/plain-data.js';
export { DEFAULT_MEMORY, Runner, type Progress, type RunnerOptions } from './job/runner.js';
export { onDemand, releaseAll, Store, type Stored } from './job/store.js';
export { inlineExecutor, performTask, type Executor, type MapStep, type Task } from './job/task.js';
export { hashPair, PairMap } from './pair-map.js';
export { Random } from './random.js';
export {
  ARRAY_TYPES,
  bytesOf,
  concatenate,
  newArray,
  sharedArray,
  toShared,
  typeNameOf,
  withRoom,
  type ArrayType,
  type ArrayTypeName,
  type TypedArray,
} from './typed-arrays.js';
export { fixedMemory, growingMemory, KernelFile, PAGE_BYTES, type KernelMemory } from './wasm.js';
