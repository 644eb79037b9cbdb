export { FORMAT_VERSION } from './format.js';
export {
  arrayOf,
  makePart,
  messageOf,
  partOf,
  type MessageType,
  type Model,
  type ModelPart,
  type StreamedArray,
} from './model.js';
export { isModelFile, readModel, type LoadedModel } from './read-model.js';
export { writeModel } from './write-model.js';
