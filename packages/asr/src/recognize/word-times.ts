import { edgePosteriors, goalOf, NO_LABEL, type Hypergraph } from '@noisy-channel/decode';
import { SILENCE_ENTRY } from '../search/entries.js';
import type { History } from '../search/history.js';
import type { Network } from '../search/network.js';

/** Times are frames. */
export interface WordSpan {
  word: number;
  start: number;
  end: number;
  confidence: number;
}

const LEAST_POSTERIOR = 1e-4;
/** The last phone of a word lies beyond its edge, and takes at least this long. */
const LAST_PHONE_FRAMES = 3;

/** Reads the words of a lattice's paths off it, with their times and confidences. */
export class WordTimes {
  private readonly frames: number;
  private readonly rivals: Map<number, WordSpan[]>;

  /** @param scale Brings the lattice's scores to the scale of log probabilities. */
  constructor(
    private readonly history: History,
    private readonly network: Network,
    lattice: Hypergraph,
    scale: number,
  ) {
    this.frames = lattice.tags[goalOf(lattice)];
    this.rivals = this.edgesByWord(lattice, scale);
  }

  of(labels: readonly number[]): WordSpan[] {
    const starts = labels.map((label) => this.startOf(label));
    return labels.flatMap((label, at) => {
      const entry = this.history.entryOf(label);
      if (entry <= SILENCE_ENTRY) return [];
      const [word, start, end] = [this.network.words[entry], starts[at], starts[at + 1]];
      return {
        word,
        start,
        end,
        confidence: peakPosterior(this.rivals.get(word) ?? [], start, end),
      };
    });
  }

  private startOf(label: number): number {
    return this.history.boundaryOf(label) ?? this.frames;
  }

  private edgesByWord(lattice: Hypergraph, scale: number): Map<number, WordSpan[]> {
    const { posteriors } = edgePosteriors(lattice, scale);
    const byWord = new Map<number, WordSpan[]>();
    for (let head = 0; head < lattice.nodeCount; head++) {
      for (let edge = lattice.firstEdge[head]; edge < lattice.firstEdge[head + 1]; edge++) {
        const label = lattice.labels[edge];
        if (label === NO_LABEL || posteriors[edge] < LEAST_POSTERIOR) continue;
        const entry = this.history.entryOf(label);
        if (entry <= SILENCE_ENTRY) continue;
        const word = this.network.words[entry];
        const span = {
          word,
          start: this.startOf(label),
          end: lattice.tags[head] + LAST_PHONE_FRAMES,
          confidence: posteriors[edge],
        };
        if (!byWord.get(word)?.push(span)) byWord.set(word, [span]);
      }
    }
    return byWord;
  }
}

/** The most that the edges of one word sum to at any frame of a span (Wessel et al. 2001). */
function peakPosterior(edges: readonly WordSpan[], start: number, end: number): number {
  const sums = new Float64Array(Math.max(end - start, 1));
  for (const edge of edges) {
    for (let frame = Math.max(edge.start, start); frame < Math.min(edge.end, end); frame++) {
      sums[frame - start] += edge.confidence;
    }
  }
  return Math.min(
    1,
    sums.reduce((most, sum) => Math.max(most, sum)),
  );
}
