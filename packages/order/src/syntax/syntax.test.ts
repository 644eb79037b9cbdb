import { Random } from '@noisy-channel/core';
import { ROOT, type ConlluWord } from '@noisy-channel/corpus';
import fc from 'fast-check';
import { ArgumentStacks, encodeSteps } from './argument-stack.js';
import { ccgFrame } from './ccg-frames.js';
import { dependencyFrames } from './dependency-frames.js';
import { kernelClasses } from './kernel-classes.js';
import { toSupertag, tree, type Frame, type Tree } from './supertag.js';
import { DECAY, kernelVectors, MAX_DEPTH } from './tree-kernel.js';

/** Misfits on the way, and arguments left open at the end. */
function countMisfits(frames: Frame[]): number {
  const stacks = new ArgumentStacks(
    encodeSteps(frames.map((frame) => toSupertag('X', frame))).steps,
  );
  let [stack, misfits] = [stacks.start, 0];
  for (const at of frames.keys()) {
    stack = stacks.apply(stack, at);
    misfits += stacks.misfits;
  }
  return misfits + stacks.depthOf(stack);
}

const category = (name: string) => ccgFrame(name) as Frame;

test('the frames of any tree without crossing arcs fit together', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 15 }), fc.nat(), (length, seed) => {
      const random = new Random(seed);
      const words: Partial<ConlluWord>[] = [];
      const attach = (start: number, end: number, head: number): void => {
        while (start < end) {
          const stop = head === ROOT ? end : start + 1 + random.below(end - start);
          const at = start + random.below(stop - start);
          words[at] = {
            head,
            relation: ['nsubj:pass', 'obj', 'det', 'case', 'amod'][random.below(5)],
          };
          attach(start, at, at);
          attach(at + 1, stop, at);
          start = stop;
        }
      };
      attach(0, length, ROOT);
      expect(countMisfits(dependencyFrames(words as ConlluWord[]))).toBe(0);
    }),
  );
});

test.each([
  ['NP/N N/N N (S[dcl]\\NP)/NP N .', true],
  ['NP (S\\NP)/(S[b]\\NP) (S[b]\\NP)/NP NP (S\\NP)\\(S\\NP)', true],
  ['NP S\\NP/PP/NP NP (NP\\NP)/NP NP PP/NP NP', true],
  ['(S\\NP)/NP NP NP', false],
  ['NP (S\\NP)/NP', false],
  ['NP NP S\\NP', false],
])('the categories %s fit: %s', (line, fits) => {
  expect(countMisfits(line.split(' ').map(category)) === 0).toBe(fits);
});

test.each(['(S/NP', 'S/', 'S)', '/NP', '(S)(NP)', ''])('"%s" is no category', (name) => {
  expect(ccgFrame(name)).toBeUndefined();
});

test("the vectors' dot products are the recursive tree kernel", () => {
  const nodes = (node: Tree): Tree[] => [node, ...node.children.flatMap(nodes)];
  const production = ({ label, children }: Tree) =>
    [label, ...children.map((child) => child.label)].join();
  const shared = (a: Tree, b: Tree, depth: number): number =>
    depth === 0 || a.children.length === 0 || production(a) !== production(b)
      ? 0
      : a.children.reduce(
          (product, child, at) => product * (1 + shared(child, b.children[at], depth - 1)),
          DECAY,
        );
  const kernel = (a: Tree, b: Tree) =>
    nodes(a)
      .flatMap((x) => nodes(b).map((y) => shared(x, y, MAX_DEPTH)))
      .reduce((sum, value) => sum + value);
  const label = fc.constantFrom('p', 'q');
  const branch = (child: fc.Arbitrary<Tree | string>) =>
    fc
      .tuple(label, fc.array(child, { minLength: 1, maxLength: 2 }))
      .map(([name, children]) => tree(name, ...children));
  const trees = [1, 2, 3].reduce((inner) => branch(fc.oneof(label, inner)), branch(label));
  fc.assert(
    fc.property(trees, trees, (a, b) => {
      const [first, second] = kernelVectors([a, b]).vectors;
      const dot = first.features.reduce(
        (sum, feature, at) =>
          sum + first.values[at] * (second.values[second.features.indexOf(feature)] ?? 0),
        0,
      );
      expect(dot).toBeCloseTo(kernel(a, b) / Math.sqrt(kernel(a, a) * kernel(b, b)), 9);
    }),
  );
});

test('words with like supertags share a class, though they share no supertag', () => {
  const names = ['(S\\NP)/NP', 'N/N', '((S\\NP)/NP)/PP', '(N/N)/(N/N)'];
  const supertags = names.map((name) => toSupertag('_', category(name)));
  const descriptions = names.map((_, word) => new Map([[word, 1]]));
  expect([...kernelClasses(descriptions, supertags, Float64Array.of(9, 8, 1, 1), 2)]).toEqual([
    0, 1, 0, 1,
  ]);
});
