import type { Response } from '@noisy-channel/decoder';
import {
  DEFAULT_BEAM,
  DEFAULT_SEARCH,
  formatMosesNbest,
  Glossary,
  MAX_BEAM,
  MAX_NBEST,
  SEARCHES,
} from '@noisy-channel/phrase';
import type { Command } from 'commander';
import {
  answer,
  printLines,
  requestsFor,
  withServerOption,
  type ServerFlags,
} from '../../answering.js';
import { withExample } from '../../help.js';
import { textInput } from '../../io.js';
import { choiceOption, integer, jsonOption, threadsOption } from '../../options.js';

interface Flags extends ServerFlags {
  search: string;
  beam: number;
  nbest?: number;
  glossary?: string;
  segmentation?: boolean;
  alignment?: boolean;
  json?: boolean;
  threads: number;
}

export function defineTranslate(command: Command): void {
  withExample(command, 'noisy mt translate de-en.noisy test.de > test.en')
    .description('Translate text, line for line.')
    .argument('<system>', 'a system file')
    .argument('[text]', 'raw text, or tokenised if the system was trained so or imported', '-')
    .addOption(choiceOption('--search <search>', 'how to search', SEARCHES).default(DEFAULT_SEARCH))
    .option(
      '--beam <count>',
      'hypotheses to score for each source word',
      integer(1, MAX_BEAM),
      DEFAULT_BEAM,
    )
    .option(
      '--nbest <count>',
      "list this many translations of each line, in Moses' format",
      integer(1, MAX_NBEST),
    )
    .option('--segmentation', 'add the phrases to the n-best list')
    .option('--alignment', 'add the word links to the n-best list')
    .option('--glossary <file>', 'terms and the translations that they must get, parted by a tab')
    .addOption(jsonOption())
    .addOption(threadsOption());
  withServerOption(command).action(translate);
}

async function translate(model: string, path: string, flags: Flags): Promise<void> {
  const { search, beam, nbest = 1, threads } = flags;
  const glossary =
    flags.glossary === undefined ? undefined : await Glossary.read(textInput(flags.glossary));
  const input = textInput(path);
  const groups = requestsFor(input, (text) => ({
    model,
    text,
    search,
    beam,
    nbest,
    glossary: glossary?.termsIn(text) ?? [],
  }));
  // A* takes long enough over one sentence to be worth a thread.
  const sizes =
    search === 'astar'
      ? { batchSize: 1, inlineRequests: 1 }
      : { batchSize: 16, inlineRequests: 64 };
  const answers = answer(
    { model, method: 'Translate', groups, local: { threads, ...sizes } },
    flags,
  );
  await printLines(input, answers, (response, index) => format(response, index, flags));
}

function format(
  { translations, sourceWords }: Response<'Translate'>,
  index: number,
  flags: Flags,
): string {
  const isList = flags.nbest !== undefined || flags.segmentation || flags.alignment;
  if (!flags.json && !isList) return translations[0].text;
  const all = translations.map(({ features, alignment, ...rest }) => ({
    ...rest,
    features: Object.fromEntries(features.map(({ name, values }) => [name, values])),
    alignment: alignment.map(({ source, target }): [number, number] => [source, target]),
  }));
  if (!flags.json)
    return all.map((translation) => formatMosesNbest(index, translation, flags)).join('\n');
  return JSON.stringify({
    ...all[0],
    sourceWords,
    nbest: flags.nbest === undefined ? undefined : all,
  });
}
