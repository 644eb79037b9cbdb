export { alignUtterances, type Alignment, type Interval } from './align/align-utterances.js';
export { formatCtm, formatTextGrid } from './align/formats.js';
export type { AudioInput, AudioSource } from './audio/byte-reader.js';
export { decodeAudio, readAudio } from './audio/read-audio.js';
export { MAX_SAMPLE_RATE, MIN_SAMPLE_RATE } from './audio/resampler.js';
export { readUtterances } from './data/read-utterances.js';
export type { Utterance } from './data/utterance.js';
export { FeatureStream, readFeatures } from './features/read-features.js';
export { completeLexicon, pronounceVocabulary, type CompleteOptions } from './lexicon/complete.js';
export { Lexicon, type Pronunciation } from './lexicon/lexicon.js';
export { readLexicon } from './lexicon/read-lexicon.js';
export type { Matrix } from './math/matrix.js';
export {
  loadSpeechModel,
  saveSpeechModel,
  SPEECH_MODEL,
  speechModelFromPart,
  type SpeechModel,
} from './model/speech-model.js';
export { prepareRecognizer, type RecognizerData } from './recognize/decoder.js';
export type { Alternative, Recognition, TimedWord } from './recognize/recognition.js';
export {
  Recognizer,
  type RecognitionStream,
  type RecognizeOptions,
} from './recognize/recognizer.js';
export { transcribe, type TranscribeOptions } from './recognize/transcribe.js';
export {
  DEFAULT_SEARCH,
  MAX_NBEST,
  SEARCHES,
  type Search,
  type SearchOptions,
} from './search/options.js';
export { STAGES, type Stage } from './train/recipe/recipe.js';
export { METHODS, type Method } from './train/stages.js';
export {
  DEFAULT_BOOST,
  NORMALIZATIONS,
  trainSpeechModel,
  type TrainOptions,
} from './train/train.js';
