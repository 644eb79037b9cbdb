import { releaseAll, type Job } from '@noisy-channel/core';
import { wer, wordErrorsOf } from '@noisy-channel/metrics';
import type { AcousticModel } from '../../model/acoustic-model.js';
import { Decoder, prepareRecognizer, type RecognizerData } from '../../recognize/decoder.js';
import type { Piece } from '../../recognize/pieces.js';
import type { Alternative } from '../../recognize/recognition.js';
import { settingsOf } from '../../search/options.js';
import { rowsOf, spansOf, type Shard } from '../shard.js';
import type { TrainingSet } from '../training-set.js';
import type { Language } from './language.js';

/** One way to recognise a held-out utterance. */
export type Guess = Alternative['features'] & { errors: number };

/** Gives each utterance's best guesses, as a user's recogniser would make them. */
export const judgeJob: Job<{
  shard: Shard;
  parameters: { recognizer: RecognizerData; nbest: number };
  output: Guess[][];
}> = {
  name: 'asr/judge',
  label: () => 'held-out speakers',
  map(shard, { recognizer, nbest }) {
    const decoder = new Decoder(recognizer);
    const settings = settingsOf({ nbest, textOnly: true }, decoder.model);
    const batches = shard.moments.map((): Piece[] => []);
    for (const span of spansOf(shard))
      batches[span.batch].push({ start: 0, cepstra: rowsOf(shard.cepstra, span), isLast: true });
    const recognitions = batches.flatMap((batch) => decoder.decode(batch, settings));
    const output = recognitions.map(({ alternatives }, utterance) =>
      alternatives.map(({ text, features }) => {
        const { substitutions, insertions, deletions } = wordErrorsOf(
          wer().statistics(text, [shard.transcripts[utterance].join(' ')]),
        );
        return { ...features, errors: substitutions + insertions + deletions };
      }),
    );
    return { output };
  },
};

/** Tries models on the held-out speakers. */
export class Judge {
  private readonly errors: WeakMap<AcousticModel, number[]> = new WeakMap();

  constructor(
    private readonly heldOut: TrainingSet,
    private readonly language: Language,
  ) {}

  async guesses(
    acoustics: AcousticModel,
    nbest: number,
    language: Language = this.language,
  ): Promise<Guess[][]> {
    const recognizer = prepareRecognizer({ ...language, acoustics });
    const { outputs } = await this.heldOut.run(judgeJob, { recognizer, nbest });
    const guesses = outputs.flatMap((output) => output.load());
    releaseAll(outputs);
    return guesses;
  }

  async wer(model: AcousticModel): Promise<number> {
    const errors = (await this.errorsOf(model)).reduce((sum, count) => sum + count, 0);
    return (100 * errors) / Math.max(this.heldOut.transcripts().flat().length, 1);
  }

  /**
   * Whether the rival makes fewer errors, by more than `margin` standard errors of the difference.
   * A few speakers make few errors, so what usually works should yield only to a clear result.
   */
  async prefers(rival: AcousticModel, usual: AcousticModel, margin: number = 1): Promise<boolean> {
    const before = await this.errorsOf(usual);
    const gains = (await this.errorsOf(rival)).map((errors, at) => before[at] - errors);
    const spread = Math.sqrt(gains.reduce((sum, gain) => sum + gain * gain, 0));
    return gains.reduce((sum, gain) => sum + gain, 0) > margin * spread;
  }

  private async errorsOf(model: AcousticModel): Promise<number[]> {
    const errors =
      this.errors.get(model) ?? (await this.guesses(model, 1)).map(([best]) => best.errors);
    this.errors.set(model, errors);
    return errors;
  }
}
