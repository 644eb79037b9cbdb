import { STATES_PER_PHONE } from '../model/phones.js';
import { FINAL, NO_WORD_INDEX, type TranscriptGraphs } from './transcript-graph.js';

/** The nodes of a path with a silence at each end and none between. */
function plainPath(graphs: TranscriptGraphs, transcript: number): number[] {
  const { firstNode, firstSuccessor, successors, words, flags } = graphs;
  const isSpeech = (node: number): boolean => words[node] !== NO_WORD_INDEX;
  const after = (node: number): Int32Array =>
    successors.subarray(firstSuccessor[node], firstSuccessor[node + 1]);
  const goesOn = (node: number): boolean =>
    (flags[node] & FINAL) !== 0 || after(node).some(isSpeech);
  const path: number[] = [];
  for (let node: number | undefined = firstNode[transcript]; node !== undefined;) {
    path.push(node);
    node = after(node).find(goesOn);
  }
  return path;
}

/**
 * The flat start's first guess: the frames from `start` up to `end` are shared evenly by the
 * transcript's phones, and the rest are silence. Undefined if there are too few frames.
 */
export function evenPath(
  graphs: TranscriptGraphs,
  transcript: number,
  frames: number,
  [start, end]: [number, number],
): Int32Array | undefined {
  const nodes = plainPath(graphs, transcript);
  const path = new Int32Array(frames);
  const spread = (own: number[], from: number, to: number): void => {
    for (let frame = from; frame < to; frame++) {
      const at = Math.floor(((frame - from) * STATES_PER_PHONE * own.length) / (to - from));
      path[frame] = 4 * own[Math.floor(at / STATES_PER_PHONE)] + (at % STATES_PER_PHONE);
    }
  };
  const speech = nodes.slice(1, -1);
  if (frames < STATES_PER_PHONE * Math.max(speech.length, 1)) return undefined;
  if (speech.length === 0 || end - start < STATES_PER_PHONE * speech.length) {
    spread(nodes, 0, frames);
  } else {
    spread(nodes.slice(0, 1), 0, start);
    spread(speech, start, end);
    spread(nodes.slice(-1), end, frames);
  }
  return path;
}
