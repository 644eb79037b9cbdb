import { NoisyError } from '@noisy-channel/core';
import { FeatureKind } from '@noisy-channel/schema/phrase/v1/system';
import type { TranslationSystem } from '../system/translation-system.js';
import type { LooseOption } from './option-table.js';
import type { ExtraOption } from './translation.js';

/** Search works these out for every option, so an extra one may not bring its own. */
const WORKED_OUT: readonly FeatureKind[] = [
  FeatureKind.FEATURE_KIND_WORD_PENALTY,
  FeatureKind.FEATURE_KIND_PHRASE_PENALTY,
  FeatureKind.FEATURE_KIND_DISTORTION,
  FeatureKind.FEATURE_KIND_REORDERING,
  FeatureKind.FEATURE_KIND_LANGUAGE_MODEL,
  FeatureKind.FEATURE_KIND_WORD_ORDER,
];

/** A sentence's extra options, checked and sorted by where they start. */
export class ExtraOptions {
  /** For each token under an exclusive option, one such option. */
  private readonly owners: (ExtraOption | undefined)[];
  private readonly byStart: (ExtraOption[] | undefined)[];

  constructor(
    private readonly system: TranslationSystem,
    length: number,
    options: readonly ExtraOption[],
  ) {
    this.owners = new Array<undefined>(length).fill(undefined);
    this.byStart = new Array<undefined>(length).fill(undefined);
    for (const option of options) {
      const { start, end } = option;
      if (!(isIndex(start, length) && isIndex(end - 1, length) && start < end)) {
        throw optionError(option, `is not within the ${length} tokens`);
      }
      (this.byStart[start] ??= []).push(option);
      if (option.exclusive) this.claim(option);
    }
  }

  /** Whether only exclusive options may translate this token. */
  isTaken(position: number): boolean {
    return this.owners[position] !== undefined;
  }

  /** The end of the longest extra option that starts here, or 0. */
  furthestEnd(start: number): number {
    return this.byStart[start]?.reduce((furthest, { end }) => Math.max(furthest, end), 0) ?? 0;
  }

  forSpan(start: number, end: number, exclusiveOnly: boolean): LooseOption[] | undefined {
    return this.byStart[start]
      ?.filter((option) => option.end === end && (option.exclusive === true || !exclusiveOnly))
      .map((option) => ({
        target: option.target,
        features: this.featuresOf(option),
        links: linksOf(option),
      }));
  }

  private claim(option: ExtraOption): void {
    for (let position = option.start; position < option.end; position++) {
      const { start, end } = (this.owners[position] ??= option);
      if (start === option.start && end === option.end) continue;
      throw optionError(
        option,
        `overlaps the one for ${start} up to ${end}, and both are exclusive`,
      );
    }
  }

  private featuresOf(option: ExtraOption): Float64Array {
    const vector = new Float64Array(this.system.weights.length);
    for (const [name, values] of Object.entries(option.features ?? {})) {
      const slot = this.system.features.find((feature) => feature.name === name);
      if (!slot || WORKED_OUT.includes(slot.kind)) throw optionError(option, `cannot set ${name}`);
      if (values.length !== slot.size || !values.every(Number.isFinite)) {
        throw optionError(option, `needs ${slot.size} finite values for ${name}`);
      }
      vector.set(values, slot.offset);
    }
    return vector;
  }
}

function linksOf(option: ExtraOption): number[] {
  const { start, end, target, alignment } = option;
  if (!alignment) {
    const sources = Array.from({ length: end - start }, (_, source) => source);
    return sources.flatMap((source) => target.flatMap((_, word) => [source, word]));
  }
  if (alignment.every(([from, to]) => isIndex(from, end - start) && isIndex(to, target.length))) {
    return alignment.flat();
  }
  throw optionError(option, 'has a link outside its words');
}

function isIndex(value: number, length: number): boolean {
  return Number.isInteger(value) && value >= 0 && value < length;
}

function optionError({ start, end }: ExtraOption, problem: string): NoisyError {
  return new NoisyError('bad-option', `the extra option for ${start} up to ${end} ${problem}.`);
}
