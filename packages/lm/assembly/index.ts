export { addToBuckets, bucketOf, useBuckets } from './buckets';
export { countWindows } from './count';
export { extendPrints, linkEntries, sortEntries, useSorter } from './entries';
export { countLines, linesPassed, readNgrams, readWords, stoppedAt } from './read';
export { useCache } from './words';
export { writeNgrams } from './write';
