import { goalOf, NO_LABEL, tailOf, type Hypergraph } from './hypergraph.js';
import { prune } from './prune.js';

/** The words that a label stands for, as text. */
export type LabelText = (label: number) => readonly string[];

function textOf(graph: Hypergraph, edge: number, labelText: LabelText): readonly string[] {
  return graph.labels[edge] === NO_LABEL ? [] : labelText(graph.labels[edge]);
}

/** Graphviz reads backslash escapes and HTML entities inside a quoted label. */
function quoteForDot(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;').replace(/\r?\n/g, '\\n')}"`;
}

/** The graph in Graphviz's language. An edge with no tail, or with several, is drawn from a dot. */
export function toDot(graph: Hypergraph, labelText: LabelText): string {
  const lines = ['rankdir=LR', 'node [shape=circle]', `${goalOf(graph)} [shape=doublecircle]`];
  for (let node = 0; node < graph.nodeCount; node++) {
    for (let edge = graph.firstEdge[node]; edge < graph.firstEdge[node + 1]; edge++) {
      const tails = graph.tails.subarray(graph.firstTail[edge], graph.firstTail[edge + 1]);
      const from = tails.length === 1 ? `${tails[0]}` : `e${edge}`;
      if (tails.length !== 1) {
        lines.push(`${from} [shape=point]`);
        for (const tail of tails) lines.push(`${tail} -> ${from} [arrowhead=none]`);
      }
      const weight = Number(graph.weights[edge].toPrecision(4));
      const label = [...textOf(graph, edge, labelText), '/', weight].join(' ');
      lines.push(`${from} -> ${node} [label=${quoteForDot(label)}]`);
    }
  }
  return `digraph {\n${lines.map((line) => `  ${line};\n`).join('')}}\n`;
}

const EPSILON = '<eps>';

/** White space would split OpenFst's columns, and a word must not pass for its epsilon. */
function symbolOf(word: string): string {
  if (word === EPSILON || word === '') return `%3C${word.slice(1)}`;
  return word.replace(/[%\s]/g, encodeURIComponent);
}

/**
 * A lattice as an acceptor in OpenFst's text form, with its symbol table, for
 * `fstcompile --acceptor --isymbols=SYMBOLS`. Costs are negated weights. A label of several words
 * becomes a chain of arcs.
 */
export function toOpenFst(
  graph: Hypergraph,
  labelText: LabelText,
): { fst: string; symbols: string } {
  const lattice = prune(graph, Infinity);
  const symbols = new Set([EPSILON]);
  const arcs: string[] = [];
  // State 0 is the start, and a node is the state after its number. With dead ends pruned, the
  // first arc leaves the start, as OpenFst requires.
  let stateCount = lattice.nodeCount + 1;
  for (let node = 0; node < lattice.nodeCount; node++) {
    for (let edge = lattice.firstEdge[node]; edge < lattice.firstEdge[node + 1]; edge++) {
      const words = textOf(lattice, edge, labelText).map(symbolOf);
      if (words.length === 0) words.push(EPSILON);
      let from = tailOf(lattice, edge) + 1;
      words.forEach((word, index) => {
        const to = index === words.length - 1 ? node + 1 : stateCount++;
        arcs.push(`${from}\t${to}\t${word}\t${index === 0 ? -lattice.weights[edge] : 0}\n`);
        symbols.add(word);
        from = to;
      });
    }
  }
  return {
    fst: arcs.length === 0 ? '' : `${arcs.join('')}${goalOf(lattice) + 1}\n`,
    symbols: [...symbols].map((symbol, id) => `${symbol}\t${id}\n`).join(''),
  };
}
