/** Where one phrase of a translation came from and where it went. Ends are exclusive. */
export interface TranslatedPhrase {
  sourceStart: number;
  sourceEnd: number;
  targetStart: number;
  targetEnd: number;
  /** Its table's index in the system, and its entry there. Both are -1 if it is from no table. */
  table: number;
  entry: number;
}

export interface Translation {
  words: string[];
  /** The weighted sum of the features, on Moses' scale. */
  score: number;
  features: Record<string, number[]>;
  /** The same values, laid out as the system's weights are. */
  featureVector: Float64Array;
  alignment: [source: number, target: number][];
  /** In the order of the translation. */
  phrases: TranslatedPhrase[];
  /** Whether it is proved that, those listed before it aside, no translation scores more. */
  optimal: boolean;
  /** From A*: no translation scores more than this. */
  upperBound?: number;
}

/** A translation of the tokens from `start` up to `end` that holds for one sentence. */
export interface ExtraOption {
  start: number;
  end: number;
  target: readonly string[];
  /** Feature values by name, besides those that search works out: penalties, LMs, distortion. */
  features?: Readonly<Record<string, readonly number[]>>;
  /** Counted from the start of each side. By default every word is linked to every token. */
  alignment?: readonly (readonly [source: number, target: number])[];
  /** Whether these tokens must be translated by this option, or another exclusive one for them. */
  exclusive?: boolean;
}

/** What one sentence adds to, and takes from, the system's tables. All searches obey it. */
export interface Constraints {
  extraOptions?: readonly ExtraOption[];
  /** Whether a table's `target` (ids in the target vocabulary) may translate these tokens. */
  allows?: (start: number, end: number, target: Int32Array) => boolean;
}
