import { ROOT, type ConlluWord } from '@noisy-channel/corpus';
import { SENTENCE, tree, type Frame, type Step, type Tree } from './supertag.js';

/**
 * The Universal Dependencies relations that count as arguments; all others are modifiers. More of
 * them would split the supertags too finely for a treebank to estimate.
 */
const ARGUMENTS: ReadonlySet<string> = new Set(['nsubj', 'obj', 'case', 'det']);
const MODIFIER = 'mod';
/** The tree kernel sees this many arguments a side, so that no file can make a tree huge. */
const MOST_COMPARED = 16;

function roleOf({ head, relation }: ConlluWord): string {
  if (head === ROOT) return SENTENCE;
  const [role] = relation.toLowerCase().split(':');
  return ARGUMENTS.has(role) ? role : MODIFIER;
}

/**
 * Each word's role, the side on which its head stands, and its own arguments on either side.
 * `root\nsubj/obj` is a main verb, and `obj<\det` an object after its head and its determiner.
 */
export function dependencyFrames(words: readonly ConlluWord[]): Frame[] {
  const roles = words.map(roleOf);
  const left = words.map((): string[] => []);
  const right = words.map((): string[] => []);
  words.forEach(({ head = ROOT }, position) => {
    if (head === ROOT || roles[position] === MODIFIER) return;
    if (position < head) left[head].unshift(roles[position]);
    else right[head].push(roles[position]);
  });
  return words.map(({ head }, position) => {
    const side = head === undefined || head === ROOT ? '' : head < position ? '<' : '>';
    return toFrame(roles[position], side, left[position], right[position]);
  });
}

/** Arguments are listed from the nearest outwards. */
function toFrame(role: string, side: string, left: string[], right: string[]): Frame {
  const steps = left.map((argument): Step => ({ action: 'take', argument }));
  if (role !== MODIFIER) steps.push({ action: side === '>' ? 'offer' : 'fill', argument: role });
  for (const argument of right.toReversed()) steps.push({ action: 'want', argument });
  const chain = (label: string, names: string[]): Tree =>
    names
      .slice(0, MOST_COMPARED)
      .reduceRight((rest, name) => tree(label, name, rest), tree(label, 'none'));
  return {
    name: [[role + side, ...left].join('\\'), ...right].join('/'),
    tree: tree(
      'frame',
      tree('head', tree(`side${side}`, role)),
      chain('left', left),
      chain('right', right),
    ),
    steps,
  };
}
