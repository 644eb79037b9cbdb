import { addRow } from '../../model/fit-mixtures.js';
import { phoneOf, positionOf, STATES_PER_PHONE, triphoneOf } from '../../model/phones.js';
import type { ContextStatistics } from './context-job.js';
import { ownLikelihood } from './likelihood.js';

/** Every phone counts as this many frames, so that phones group by sound and not by rarity. */
const FRAMES = 100;

interface Cluster {
  phones: number[];
  statistics: Float64Array;
  likelihood: number;
}

function clusterOf(phones: number[], statistics: Float64Array): Cluster {
  return { phones, statistics, likelihood: ownLikelihood(statistics) };
}

function merge(a: Cluster, b: Cluster): Cluster {
  const statistics = a.statistics.slice();
  addRow(statistics, b.statistics, 0);
  return clusterOf(
    [...a.phones, ...b.phones].sort((x, y) => x - y),
    statistics,
  );
}

/** Joins the two most alike clusters again and again, and gives every cluster on the way. */
function agglomerate(leaves: readonly Cluster[]): number[][] {
  const sets = leaves.map(({ phones }) => phones);
  let open: Cluster[] = [];
  let pairs: { a: Cluster; b: Cluster; loss: number }[] = [];
  const add = (a: Cluster): void => {
    for (const b of open)
      pairs.push({ a, b, loss: a.likelihood + b.likelihood - merge(a, b).likelihood });
    open.push(a);
  };
  leaves.forEach(add);
  while (open.length > 2) {
    const { a, b } = pairs.reduce((best, pair) => (pair.loss < best.loss ? pair : best));
    const isOther = (cluster: Cluster): boolean => cluster !== a && cluster !== b;
    open = open.filter(isOther);
    pairs = pairs.filter((pair) => isOther(pair.a) && isOther(pair.b));
    const joined = merge(a, b);
    add(joined);
    sets.push(joined.phones);
  }
  return sets;
}

/** Sets of phones that sound alike at their start, middle or end. */
export function findQuestions(
  { states, width, rows }: ContextStatistics,
  phoneCount: number,
): number[][] {
  const sets = Array.from({ length: STATES_PER_PHONE }, (_, position) => {
    const totals = Array.from({ length: phoneCount }, () => new Float64Array(width));
    states.forEach((state, row) => {
      if (positionOf(state) === position) addRow(totals[phoneOf(triphoneOf(state))], rows, row);
    });
    return agglomerate(
      totals.flatMap((total, phone) =>
        total[0] > 0
          ? clusterOf(
              [phone],
              total.map((sum) => (sum * FRAMES) / total[0]),
            )
          : [],
      ),
    );
  });
  return [...new Map(sets.flat().map((set) => [set.join(), set])).values()];
}
