/** Probabilities in proportion to the exponentials of the scores. */
export function softmax(scores: readonly number[]): number[] {
  const best = Math.max(...scores);
  const shares = scores.map((score) => Math.exp(score - best));
  const total = shares.reduce((sum, share) => sum + share);
  return shares.map((share) => share / total);
}
