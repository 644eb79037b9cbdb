export { answerLocally, type LocalOptions } from './answer-locally.js';
export type { Request, Response, UnaryMethod } from './methods.js';
