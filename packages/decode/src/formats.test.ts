import { HypergraphBuilder, toDot, toOpenFst } from './index.js';

const TEXT = [['say', '"a\\n&amp;"'], ['<eps>'], ['new york']];

function lattice() {
  const builder = new HypergraphBuilder();
  const [start, middle, goal] = [builder.addStart(), builder.addNode(), builder.addNode()];
  builder.addArc(start, middle, -1.5, 0);
  builder.addArc(middle, goal, -2, 1);
  builder.addArc(start, goal, 0.25, 2);
  return builder.build(goal);
}

test('DOT shows words as they are', () => {
  const dot = toDot(lattice(), (label) => TEXT[label]);
  expect(dot).toContain('0 -> 1 [label="say \\"a\\\\n&amp;amp;\\" / -1.5"];');
  expect(dot).toContain('2 [shape=doublecircle];');
});

test('OpenFst text has one word an arc, costs, and the start state first', () => {
  const { fst, symbols } = toOpenFst(lattice(), (label) => TEXT[label]);
  expect(fst.replaceAll('\t', ' ').split('\n')).toEqual([
    '0 1 <eps> 0',
    '1 4 say 1.5',
    '4 2 "a\\n&amp;" 0',
    '1 3 new%20york -0.25',
    '2 3 %3Ceps> 2',
    '3',
    '',
  ]);
  expect(symbols).toMatch(/^<eps>\t0\nsay\t1\n/);
});
