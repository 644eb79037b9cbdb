export { countWindows } from './count';
export { countLines, linesPassed, readNgrams, readWords, stoppedAt } from './read';
export { useCache } from './words';
export { writeNgrams } from './write';
