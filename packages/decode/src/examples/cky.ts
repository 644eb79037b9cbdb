import { HypergraphBuilder, type Hypergraph } from '../index.js';

/** A rule in Chomsky normal form: it rewrites to one word or to two symbols. */
export interface Rule {
  symbol: string;
  to: readonly [word: string] | readonly [left: string, right: string];
  probability: number;
}

/** Every parse of the words as a hypergraph, whose labels are the rules' indices. */
export function parse(rules: readonly Rule[], root: string, words: readonly string[]): Hypergraph {
  const forest = new HypergraphBuilder();
  const chart = new Map<string, number>();
  const find = (symbol: string, start: number, end: number): number | undefined =>
    chart.get(`${start} ${end} ${symbol}`);
  const add = (rule: number, start: number, end: number, tails: number[]): void => {
    const { symbol, probability } = rules[rule];
    const head = find(symbol, start, end) ?? forest.addNode();
    chart.set(`${start} ${end} ${symbol}`, head);
    forest.addEdge(tails, head, Math.log(probability), rule);
  };

  for (let end = 1; end <= words.length; end++) {
    rules.forEach(({ to }, rule) => {
      if (to.length === 1 && to[0] === words[end - 1]) add(rule, end - 1, end, []);
    });
    for (let start = end - 2; start >= 0; start--) {
      rules.forEach(({ to }, rule) => {
        for (let middle = start + 1; to.length === 2 && middle < end; middle++) {
          const [left, right] = [find(to[0], start, middle), find(to[1], middle, end)];
          if (left !== undefined && right !== undefined) add(rule, start, end, [left, right]);
        }
      });
    }
  }
  return forest.build(find(root, 0, words.length) ?? forest.addNode());
}

/** A derivation's labels as a bracketed tree. Each rule comes after those of its children. */
export function bracket(rules: readonly Rule[], labels: readonly number[]): string {
  const trees: string[] = [];
  for (const { symbol, to } of labels.map((label) => rules[label])) {
    const children = to.length === 1 ? to : trees.splice(-2);
    trees.push(`(${symbol} ${children.join(' ')})`);
  }
  return trees[0];
}
