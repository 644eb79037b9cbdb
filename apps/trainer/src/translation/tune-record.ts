import { Store } from '@noisy-channel/core';
import type { ParallelText } from '@noisy-channel/corpus/raw';
import {
  tuneSystem,
  tuningOptions,
  type DevPair,
  type SystemRecord,
  type TuningOptions,
} from '@noisy-channel/phrase';
import type { Reporting } from './options.js';
import { InputReader } from './read-inputs.js';

/** Tunes a trained or imported system on text of the kind that it translates, raw or tokenised. */
export async function tuneOnText(
  record: SystemRecord,
  dev: ParallelText,
  options: TuningOptions & Reporting = {},
): Promise<SystemRecord> {
  const reader = new InputReader(
    options.runner?.store ?? new Store(),
    record.system.text,
    options.onWarning,
  );
  const pairs = await reader.dev(dev);
  return tuneRecord({ ...record, inputs: { ...record.inputs, ...reader.hashes } }, pairs, options);
}

export async function tuneRecord(
  record: SystemRecord,
  dev: readonly DevPair[],
  options: TuningOptions & Reporting,
): Promise<SystemRecord> {
  const { system, bleuBefore, bleuAfter } = await tuneSystem(record.system, dev, options);
  options.onTuned?.(bleuBefore, bleuAfter);
  return {
    system,
    options: { ...record.options, ...tuningOptions(options) },
    inputs: record.inputs,
  };
}
