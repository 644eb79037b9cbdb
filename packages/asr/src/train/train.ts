import { NoisyError, releaseAll, Runner } from '@noisy-channel/core';
import { sampleRateOf } from '../audio/read-audio.js';
import { checkSampleRate } from '../audio/resampler.js';
import { keepTranscribed, reportMissingWords, type Transcribed } from '../data/transcripts.js';
import { compareText, type Utterance } from '../data/utterance.js';
import { defaultFrontEnd } from '../features/mfcc.js';
import { completeLexicon, type CompleteOptions } from '../lexicon/complete.js';
import { spellOut } from '../lexicon/letters.js';
import { Lexicon } from '../lexicon/lexicon.js';
import { Pronouncer } from '../lexicon/pronouncer.js';
import { countUsage } from '../lexicon/usage.js';
import { counted, listSome, type OnWarning } from '../messages.js';
import { MAX_PHONES, SPECIAL_PHONES } from '../model/phones.js';
import type { SpeechModel } from '../model/speech-model.js';
import { loadSpeech } from './load-speech.js';
import { pronunciationsHeard } from './pronunciations.js';
import { modelTranscripts } from './recipe/language.js';
import { runRecipe, STAGES, type Stage } from './recipe/recipe.js';
import { UNALIGNED } from './shard.js';
import { METHODS, type Method } from './stages.js';
import { TrainingSet } from './training-set.js';

export const NORMALIZATIONS = ['speaker', 'utterance'] as const;

export interface TrainOptions {
  /** Without one, the words' letters stand for their phones. */
  lexicon?: Lexicon;
  /** The last stage to try; `mmi` by default. Those after `triphone` must suit held-out speakers. */
  until?: Stage;
  /** `viterbi` by default. */
  method?: Method;
  /** What the mean and variance are taken over; `speaker` by default. */
  normalize?: (typeof NORMALIZATIONS)[number];
  /** By default that of most recordings, but no more than 16,000 Hz. */
  sampleRate?: number;
  /** How much more MMI heeds a rival for each frame that it gets wrong. 0 gives plain MMI. */
  boost?: number;
  runner?: Runner;
  onWarning?: OnWarning;
  /** Hears what the held-out speakers showed, in words for the user. */
  onStatus?: (message: string) => void;
  /** Is given the model after each stage that is trained for use, the last included. */
  onStage?: (stage: Stage, model: SpeechModel) => void;
}

export const DEFAULT_BOOST = 0.1;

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
    `there are ${lexicon.phoneNames.length} different phones or letters, and the limit is ${MAX_PHONES - SPECIAL_PHONES.length}. Give a lexicon of fewer phones, with spaces between them.`,
  );
}

/** The given lexicon with guesses for the words that it lacks or, without one, the words' letters. */
async function lexiconFor(
  utterances: readonly Transcribed[],
  given: Lexicon | undefined,
  options: CompleteOptions,
): Promise<Lexicon> {
  const said = [...new Set(utterances.flatMap(({ words }) => words))].sort(compareText);
  const spelled = given ? [] : spellOut(said);
  if ((given ? said : spelled).length === 0) {
    throw new NoisyError(
      'bad-input',
      'every transcript is empty. Write the words of each recording in it.',
    );
  }
  if (!given) return Lexicon.of(spelled);
  const pronouncer = new Pronouncer(given, phonesOf(given));
  if (reportMissingWords(utterances, pronouncer, options.onWarning) > MOST_MISSING_SHARE) {
    throw new NoisyError(
      'bad-input',
      "the lexicon lacks nearly all the transcripts' words. Give a lexicon of their language.",
    );
  }
  return completeLexicon(given, said, options);
}

function reportUnaligned(
  set: TrainingSet,
  utterances: readonly Utterance[],
  onWarning?: OnWarning,
): void {
  const fits = Array.from(set.eachAlignment(), ([first]) => first !== UNALIGNED);
  const ids = utterances.filter((_, index) => !fits[index]).map(({ id }) => id);
  if (ids.length > 0) {
    onWarning?.(
      `left out ${counted(ids.length, 'utterance')} whose audio does not fit the transcript: ${listSome(ids)}`,
    );
  }
}

/** Trains a recogniser from a flat start. Its language model is a trigram of the transcripts. */
export async function trainSpeechModel(
  utterances: readonly Utterance[],
  options: TrainOptions,
): Promise<SpeechModel> {
  const {
    until = 'mmi',
    boost = DEFAULT_BOOST,
    method = 'viterbi',
    normalize = 'speaker',
    runner = new Runner(),
    onWarning,
    onStatus,
    onStage,
  } = options;
  checkChoice('the last stage', until, STAGES);
  checkChoice('the method', method, METHODS);
  checkChoice('the normalisation', normalize, NORMALIZATIONS);
  if (!(boost >= 0 && boost <= 1))
    throw new NoisyError('bad-option', 'the boost must be from 0 to 1.');
  const transcribed = keepTranscribed(utterances, options.lexicon, onWarning);
  const lexicon = await lexiconFor(transcribed, options.lexicon, { runner, onWarning });
  const phones = phonesOf(lexicon);
  const pronouncer = new Pronouncer(lexicon, phones);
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
  const set = new TrainingSet(runner, speech.shards);
  try {
    const languageModel = await modelTranscripts(set, 3, runner);
    const setting = { set, pipeline: speech.pipeline, phones, method };
    const models: SpeechModel[] = [];
    for await (const outcome of runRecipe(setting, {
      until,
      boost,
      pronouncer,
      runner,
      onStatus,
    })) {
      const { stage, acoustics, weights, chosen } = outcome;
      if (models.length === 0) reportUnaligned(set, speech.utterances, onWarning);
      const heard = pronunciationsHeard(speech.utterances, set.eachAlignment(), pronouncer, phones);
      const provenance = {
        options: { until, method, normalize, sampleRate, ...chosen },
        inputs: { speech: speech.hash },
      };
      models.unshift({
        acoustics,
        lexicon,
        usage: countUsage(heard),
        languageModel,
        ...weights,
        provenance,
      });
      onStage?.(stage, models[0]);
    }
    return models[0];
  } finally {
    set.release();
    releaseAll(speech.shards.map((shard) => shard.speech));
  }
}
