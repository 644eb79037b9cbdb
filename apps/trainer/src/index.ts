export { createRunner, type ThreadRunnerOptions } from './runner.js';
