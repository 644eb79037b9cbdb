import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import {
  DEFAULT_SEARCH,
  type Alternative,
  type Recognition,
  type Utterance,
} from '@noisy-channel/asr';
import { fileError, NoisyError } from '@noisy-channel/core';
import type { Request, Response } from '@noisy-channel/decoder';
import { answerRemotely } from '@noisy-channel/decoder/answer-remotely';
import { clientAccess } from '../../access.js';
import { warn } from '../../io.js';
import type { Flags } from './transcribe.js';

function checkAskable(utterances: readonly Utterance[], flags: Flags): void {
  const { lm, lexicon, lmWeight, wordPenalty, lattices, maxActive, latticeBeam } = flags;
  const isDefault =
    maxActive === DEFAULT_SEARCH.maxActive && latticeBeam === DEFAULT_SEARCH.latticeBeam;
  if (!isDefault || (lm ?? lexicon ?? lmWeight ?? wordPenalty ?? lattices) !== undefined) {
    throw new NoisyError(
      'bad-option',
      'a server takes only --search, --beam and --nbest. Put the rest in its model with asr build.',
    );
  }
  if (utterances.some(({ segment }) => segment)) {
    throw new NoisyError(
      'bad-option',
      'a server takes whole files, not segments. Run without --server.',
    );
  }
  if (utterances.some(({ speaker }) => speaker !== undefined)) {
    warn('a server hears each recording alone, and so makes no use of utt2spk.');
  }
}

async function* requestsOf(
  model: string,
  utterances: readonly Utterance[],
  flags: Flags,
): AsyncGenerator<Request<'Recognize'>[]> {
  const { search = '', nbest = 0, beam = 0 } = flags;
  for (const { audio: path } of utterances) {
    const audio =
      typeof path === 'string'
        ? await readFile(path).catch((error: unknown) => {
            throw fileError('read', path, error);
          })
        : await buffer(process.stdin);
    yield [{ model, audio, search, nbest, beam }];
  }
}

function toRecognition({ transcripts }: Response<'Recognize'>): Recognition {
  const alternatives = transcripts.map(({ text, score, features, words }) => ({
    text,
    score,
    words,
    features: Object.fromEntries(
      features.map(({ name, values }) => [name, values[0]]),
    ) as Alternative['features'],
  }));
  const { optimal } = transcripts[0];
  return { ...alternatives[0], alternatives, optimal, lattices: [] };
}

export async function* recognizeRemotely(
  model: string,
  utterances: Utterance[],
  flags: Flags,
): AsyncGenerator<[Utterance, Recognition]> {
  checkAskable(utterances, flags);
  const requests = requestsOf(model, utterances, flags);
  let index = 0;
  for await (const outcomes of answerRemotely(
    flags.server ?? '',
    'Recognize',
    requests,
    clientAccess(flags),
  )) {
    for (const outcome of outcomes) {
      const utterance = utterances[index++];
      if ('failure' in outcome)
        throw new NoisyError(outcome.failure.code, `${utterance.id}: ${outcome.failure.message}`);
      yield [utterance, toRecognition(outcome.value)];
    }
  }
}
