import { LanguageModel } from '@noisy-channel/lm';
import {
  makePart,
  messageOf,
  partOf,
  readModel,
  writeModel,
  type Model,
  type ModelPart,
} from '@noisy-channel/schema';
import { RecognizerInfo } from '@noisy-channel/schema/asr/v1/model';
import { Lexicon } from '../lexicon/lexicon.js';
import { acousticsFromPart, acousticsToPart, type AcousticModel } from './acoustic-model.js';

/** The kind of a model file that training or `asr build` wrote. */
export const SPEECH_MODEL = 'speech-model';

/** All that recognition needs. Training gives it its own lexicon and a model of its transcripts. */
export interface SpeechModel extends RecognizerInfo {
  acoustics: AcousticModel;
  lexicon: Lexicon;
  /** How often the training speakers said each word in each way. */
  usage: Lexicon;
  languageModel: LanguageModel;
  /** What the file's header says of where the model came from. */
  provenance: Pick<Model, 'options' | 'inputs'>;
}

export function speechModelToPart(model: Omit<SpeechModel, 'provenance'>): ModelPart {
  const { lmWeight, wordPenalty } = model;
  return makePart(
    RecognizerInfo,
    { lmWeight, wordPenalty },
    {},
    {
      acoustics: acousticsToPart(model.acoustics),
      lexicon: model.lexicon.toPart(),
      usage: model.usage.toPart(),
      languageModel: model.languageModel.toPart(),
    },
  );
}

export function speechModelFromPart(
  part: ModelPart,
  provenance: SpeechModel['provenance'] = { options: {}, inputs: {} },
): SpeechModel {
  return {
    ...messageOf(part, RecognizerInfo),
    acoustics: acousticsFromPart(partOf(part, 'acoustics')),
    lexicon: Lexicon.fromPart(partOf(part, 'lexicon')),
    usage: Lexicon.fromPart(partOf(part, 'usage')),
    languageModel: LanguageModel.fromPart(partOf(part, 'languageModel')),
    provenance,
  };
}

export function loadSpeechModel(path: string): SpeechModel {
  const { root, options, inputs } = readModel(path, SPEECH_MODEL);
  return speechModelFromPart(root, { options, inputs });
}

export function saveSpeechModel(path: string, model: SpeechModel): Promise<void> {
  return writeModel(path, {
    kind: SPEECH_MODEL,
    ...model.provenance,
    root: speechModelToPart(model),
  });
}
