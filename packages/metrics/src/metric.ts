import { NoisyError } from '@noisy-channel/core';

/** A corpus-level measure whose statistics add up over sentences. */
export interface Metric {
  statistics(hypothesis: string, references: readonly string[]): number[];
  /** The score in percent, from summed statistics. */
  score(totals: readonly number[]): number;
}

/** One row for each hypothesis. `references` holds one or more whole reference translations. */
export function sentenceStatistics(
  metric: Metric,
  hypotheses: readonly string[],
  references: readonly (readonly string[])[],
): number[][] {
  if (references.length === 0 || references.some(({ length }) => length !== hypotheses.length)) {
    throw new NoisyError('bad-input', 'each reference needs one sentence for each hypothesis.');
  }
  return hypotheses.map((hypothesis, index) =>
    metric.statistics(
      hypothesis,
      references.map((reference) => reference[index]),
    ),
  );
}

export function sumStatistics(rows: readonly (readonly number[])[]): number[] {
  if (rows.length === 0) throw new NoisyError('bad-input', 'there are no sentences to score.');
  const totals = rows[0].map(() => 0);
  for (const row of rows) {
    for (let column = 0; column < row.length; column++) totals[column] += row[column];
  }
  return totals;
}

export function corpusScore(
  metric: Metric,
  hypotheses: readonly string[],
  ...references: (readonly string[])[]
): number {
  return metric.score(sumStatistics(sentenceStatistics(metric, hypotheses, references)));
}
