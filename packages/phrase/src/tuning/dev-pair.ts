/** A sentence and its reference translation, as tokens. */
export interface DevPair {
  source: string[];
  target: string[];
}
