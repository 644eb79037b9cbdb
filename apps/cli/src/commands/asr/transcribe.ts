import {
  DEFAULT_SEARCH,
  formatCtm,
  MAX_NBEST,
  prepareRecognizer,
  SEARCHES,
  transcribe,
  type Recognition,
  type SearchOptions,
  type Utterance,
} from '@noisy-channel/asr';
import { checkWritable } from '@noisy-channel/core';
import { writeText } from '@noisy-channel/corpus';
import { createRunner } from '@noisy-channel/trainer';
import { Option, type Command } from 'commander';
import { withServerOption, type ServerFlags } from '../../answering.js';
import { withExample } from '../../help.js';
import { print, warn } from '../../io.js';
import { choiceOption, decimal, integer, jsonOption, threadsOption } from '../../options.js';
import { showProgress } from '../../progress.js';
import { loadModel, utterancesOf, withModelOptions, type ModelFlags } from './inputs.js';

export interface Flags
  extends
    ModelFlags,
    ServerFlags,
    Pick<SearchOptions, 'search' | 'beam' | 'maxActive' | 'latticeBeam' | 'nbest'> {
  threads: number;
  lattices?: string;
  ctm?: boolean;
  json?: boolean;
}

const MAX_ACTIVE = 1_000_000;

function orInfinite(parse: (text: string) => number): (text: string) => number {
  return (text) => (/^\s*inf(inity)?\s*$/i.test(text) ? Infinity : parse(text));
}

export function defineTranscribe(command: Command): void {
  withExample(command, 'noisy asr transcribe speech.noisy data/test --lm bigram.arpa')
    .description('Print an "id words" line for each recording.')
    .argument('<model>', 'a model from asr train or asr build')
    .argument(
      '<input...>',
      'audio files, folders of them, or Kaldi data folders; - is standard input',
    );
  withServerOption(withModelOptions(command))
    .addOption(
      choiceOption('--search <search>', 'how to search', SEARCHES).default(DEFAULT_SEARCH.search),
    )
    .option(
      '--beam <nats>',
      `how far below a frame's best a path may fall, or inf (default: ${DEFAULT_SEARCH.beam}, or more for a large vocabulary)`,
      orInfinite(decimal(1)),
    )
    .option(
      '--max-active <count>',
      'how many phones may be in the beam, or inf',
      orInfinite(integer(1, MAX_ACTIVE)),
      DEFAULT_SEARCH.maxActive,
    )
    .option(
      '--lattice-beam <nats>',
      'how far below the best a path is kept for rescoring',
      decimal(0),
      DEFAULT_SEARCH.latticeBeam,
    )
    .option(
      '--nbest <count>',
      'print this many word sequences, as "id-1 words" and so on',
      integer(1, MAX_NBEST),
    )
    .option('--lattices <file>', 'also write the lattices, as OpenFst text')
    .addOption(
      new Option('--ctm', 'print each word with its time and confidence').conflicts([
        'json',
        'nbest',
      ]),
    )
    .addOption(jsonOption())
    .addOption(threadsOption())
    .action(run);
}

function format(utterance: Utterance, recognition: Recognition, flags: Flags): string {
  const { id } = utterance;
  const { text, score, features, optimal, words, alternatives } = recognition;
  const line = (key: string, said: string): string =>
    said === '' ? `${key}\n` : `${key} ${said}\n`;
  if (flags.json)
    return `${JSON.stringify({ id, text, score, features, optimal, words, ...(flags.nbest && { alternatives }) })}\n`;
  if (flags.ctm)
    return formatCtm(
      utterance,
      words.map((word) => ({ ...word, label: word.word })),
    );
  if (!flags.nbest) return line(id, text);
  return alternatives
    .map((alternative, rank) => line(`${id}-${rank + 1}`, alternative.text))
    .join('');
}

/** As in Kaldi's text archives: a key, the arcs, and an empty line. */
function formatLattices({ id }: Utterance, { lattices }: Recognition): string {
  return lattices
    .map(({ start, fst }) => `${start > 0 ? `${id}-${start.toFixed(2)}` : id}\n${fst}\n`)
    .join('');
}

async function* recognizeHere(
  path: string,
  utterances: Utterance[],
  flags: Flags,
): AsyncGenerator<[Utterance, Recognition]> {
  const { search, beam, maxActive, latticeBeam, nbest, threads } = flags;
  const data = prepareRecognizer(await loadModel(path, flags), warn);
  const runner = createRunner({ threads });
  const lattices = flags.lattices !== undefined;
  try {
    yield* transcribe(data, utterances, {
      search,
      beam,
      maxActive,
      latticeBeam,
      nbest,
      lattices,
      textOnly: !flags.json && !flags.ctm,
      runner,
      onWarning: warn,
    });
  } finally {
    await runner.close();
  }
}

async function run(model: string, inputs: string[], flags: Flags): Promise<void> {
  const { lattices } = flags;
  if (lattices !== undefined) checkWritable(lattices);
  const utterances = await utterancesOf(inputs, false);
  const recognize =
    flags.server === undefined ? recognizeHere : (await import('./remote.js')).recognizeRemotely;
  // On a terminal, the results themselves show the progress.
  const progress = process.stdout.isTTY ? undefined : await showProgress();
  const latticeTexts: string[] = [];
  try {
    for await (const [utterance, recognition] of recognize(model, utterances, flags)) {
      await print(format(utterance, recognition, flags));
      const done = latticeTexts.push(formatLattices(utterance, recognition));
      progress?.update({ label: 'utterances', done, total: utterances.length });
    }
  } finally {
    progress?.stop();
  }
  if (lattices !== undefined) await writeText(lattices, latticeTexts);
}
