import { NoisyError, Runner } from '@noisy-channel/core';
import { fromLines } from '@noisy-channel/corpus';
import { trainLanguageModel } from '@noisy-channel/lm';
import { sampleRateOf } from '../audio/read-audio.js';
import { checkSampleRate } from '../audio/resampler.js';
import { keepTranscribed, reportMissingWords, type Transcribed } from '../data/transcripts.js';
import { compareText, type Utterance } from '../data/utterance.js';
import { defaultFrontEnd } from '../features/mfcc.js';
import type { Lexicon } from '../lexicon/lexicon.js';
import { Pronouncer } from '../lexicon/pronouncer.js';
import { countUsage } from '../lexicon/usage.js';
import { counted, listSome, type OnWarning } from '../messages.js';
import type { AcousticModel } from '../model/acoustic-model.js';
import { MAX_PHONES, SPECIAL_PHONES } from '../model/phones.js';
import type { SpeechModel } from '../model/speech-model.js';

import { loadSpeech, type LoadedSpeech } from './load-speech.js';
import { pronunciationsHeard } from './pronunciations.js';
import { UNALIGNED } from './shard.js';
import {
  METHODS,
  trainMonophones,
  trainQuantized,
  trainTriphones,
  type Method,
  type Setting,
} from './stages.js';

export const STAGES = ['vq', 'mono', 'triphone'] as const;
export type Stage = (typeof STAGES)[number];

export const NORMALIZATIONS = ['speaker', 'utterance'] as const;

export interface TrainOptions {
  lexicon: Lexicon;
  /** The last stage of the recipe to run. By default all are. */
  until?: Stage;
  /** `viterbi` by default. */
  method?: Method;
  /** What the mean and variance are taken over; `speaker` by default. */
  normalize?: (typeof NORMALIZATIONS)[number];
  /** By default that of most recordings, but no more than 16,000 Hz. */
  sampleRate?: number;
  runner?: Runner;
  onWarning?: OnWarning;
}

/** Speech has little to say above 8 kHz. */
const HIGHEST_DEFAULT_RATE = 16_000;
const RECORDINGS_TO_ASK = 15;
const MOST_MISSING_SHARE = 0.9;

function checkChoice(name: string, value: string, choices: readonly string[]): void {
  if (!choices.includes(value))
    throw new NoisyError('bad-option', `${name} must be one of ${choices.join(', ')}.`);
}

async function usualSampleRate(utterances: readonly Utterance[]): Promise<number> {
  const sorted = utterances.toSorted((a, b) => compareText(a.id, b.id));
  const rates: number[] = [];
  for (let at = 0; at < sorted.length; at += Math.ceil(sorted.length / RECORDINGS_TO_ASK)) {
    rates.push((await sampleRateOf(sorted[at].audio)) ?? HIGHEST_DEFAULT_RATE);
  }
  return Math.min(rates.sort((a, b) => a - b)[(rates.length - 1) >> 1], HIGHEST_DEFAULT_RATE);
}

function phonesOf(lexicon: Lexicon): string[] {
  const phones = [...SPECIAL_PHONES, ...lexicon.phoneNames.toSorted(compareText)];
  if (phones.length <= MAX_PHONES) return phones;
  throw new NoisyError(
    'limit',
    `the lexicon has ${lexicon.phoneNames.length} different phones, and the limit is ${MAX_PHONES - SPECIAL_PHONES.length}. Check that it has spaces between its phones.`,
  );
}

function checkTranscripts(
  utterances: readonly Transcribed[],
  pronouncer: Pronouncer,
  onWarning?: OnWarning,
): void {
  if (utterances.every(({ words }) => words.length === 0)) {
    throw new NoisyError(
      'bad-input',
      'every transcript is empty. Write the words of each recording in it.',
    );
  }
  if (reportMissingWords(utterances, pronouncer, onWarning) > MOST_MISSING_SHARE) {
    throw new NoisyError(
      'bad-input',
      "the lexicon lacks nearly all the transcripts' words. Give a lexicon of their language.",
    );
  }
}

function reportUnaligned({ set, utterances }: LoadedSpeech, onWarning?: OnWarning): void {
  const fits = Array.from(set.eachAlignment(), ([first]) => first !== UNALIGNED);
  const ids = utterances.filter((_, index) => !fits[index]).map(({ id }) => id);
  if (ids.length === utterances.length) {
    throw new NoisyError(
      'bad-input',
      'no recording is long enough for its transcript. Check that they belong together.',
    );
  }
  if (ids.length > 0) {
    onWarning?.(
      `left out ${counted(ids.length, 'utterance')} whose audio does not fit the transcript: ${listSome(ids)}`,
    );
  }
}

async function runStages(setting: Setting, until: Stage): Promise<AcousticModel> {
  await setting.set.computeFeatures(setting.pipeline);
  if (until === 'vq') return trainQuantized(setting);
  const monophones = await trainMonophones(setting, until === 'mono');
  if (until === 'mono') return monophones;

  return trainTriphones(setting);
}

/** Trains a recogniser from a flat start. Its language model is a trigram of the transcripts. */
export async function trainSpeechModel(
  utterances: readonly Utterance[],
  options: TrainOptions,
): Promise<SpeechModel> {
  const {
    lexicon,
    until = 'triphone',
    method = 'viterbi',
    normalize = 'speaker',
    runner = new Runner(),
    onWarning,
  } = options;
  checkChoice('the last stage', until, STAGES);
  checkChoice('the method', method, METHODS);
  checkChoice('the normalisation', normalize, NORMALIZATIONS);
  const phones = phonesOf(lexicon);
  const pronouncer = new Pronouncer(lexicon, phones);
  const transcribed = keepTranscribed(utterances, pronouncer, onWarning);
  checkTranscripts(transcribed, pronouncer, onWarning);
  const sampleRate = options.sampleRate ?? (await usualSampleRate(transcribed));
  checkSampleRate(sampleRate, 'the model');
  const frontEnd = defaultFrontEnd(sampleRate);
  const speech = await loadSpeech(transcribed, {
    frontEnd,
    byUtterance: normalize === 'utterance',
    pronouncer,
    runner,
    onWarning,
  });
  try {
    const acoustics = await runStages({ ...speech, phones, method }, until);
    reportUnaligned(speech, onWarning);
    const text = fromLines(speech.utterances.map(({ words }) => words.join(' ')));
    return {
      acoustics,
      lexicon,
      usage: countUsage(
        pronunciationsHeard(speech.utterances, speech.set.eachAlignment(), pronouncer, phones),
      ),
      languageModel: await trainLanguageModel(text, { order: 3, runner }),
      lmWeight: until === 'triphone' ? 12 : 10,
      wordPenalty: 0,
      provenance: {
        options: { until, method, normalize, sampleRate },
        inputs: { speech: speech.hash },
      },
    };
  } finally {
    speech.set.release();
  }
}
