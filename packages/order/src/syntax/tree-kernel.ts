import { Vocabulary } from '@noisy-channel/corpus';
import type { Tree } from './supertag.js';

/** Each production in a fragment multiplies the fragment's part in the kernel by this. */
export const DECAY = 0.5;
/** Deeper fragments would count for little, and their number grows doubly exponentially. */
export const MAX_DEPTH = 3;

export interface SparseVector {
  features: number[];
  values: number[];
}

interface Fragment {
  text: string;
  productions: number;
}

/** The fragments that start at a node: all its children, each either bare or a fragment itself. */
function fragmentsAt({ label, children }: Tree, depth: number): Fragment[] {
  if (children.length === 0 || depth === 0) return [];
  let fragments = [{ text: `(${label}`, productions: 1 }];
  for (const child of children) {
    const choices = [{ text: child.label, productions: 0 }, ...fragmentsAt(child, depth - 1)];
    fragments = fragments.flatMap((start) =>
      choices.map(({ text, productions }) => ({
        text: `${start.text} ${text}`,
        productions: start.productions + productions,
      })),
    );
  }
  return fragments.map(({ text, productions }) => ({ text: `${text})`, productions }));
}

function allFragments(node: Tree): Fragment[] {
  return [...fragmentsAt(node, MAX_DEPTH), ...node.children.flatMap(allFragments)];
}

/**
 * Unit vectors whose dot products are the normalised subset-tree kernel (Collins and Duffy 2001):
 * the weighted count of the fragments that two trees share.
 */
export function kernelVectors(trees: readonly Tree[]): { vectors: SparseVector[]; size: number } {
  const names = new Vocabulary();
  const vectors = trees.map((tree) => {
    const sums = new Map<number, number>();
    for (const { text, productions } of allFragments(tree)) {
      const feature = names.add(text);
      sums.set(feature, (sums.get(feature) ?? 0) + DECAY ** (productions / 2));
    }
    const length = Math.hypot(...sums.values());
    return { features: [...sums.keys()], values: [...sums.values()].map((sum) => sum / length) };
  });
  return { vectors, size: names.size };
}
