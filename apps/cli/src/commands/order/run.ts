import type { Response } from '@noisy-channel/decoder';
import { DEFAULT_BEAM, MAX_BEAM, MAX_NBEST, SEARCHES } from '@noisy-channel/order';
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
  phrases?: boolean;
  tagged?: boolean;
  json?: boolean;
  threads: number;
}

export function defineRun(command: Command): void {
  withExample(
    command,
    'noisy order run english.noisy bags.txt',
    'echo "in lives [[ new york ]] she" | noisy order run english.noisy --phrases',
  )
    .summary("reorder each line's words")
    .description("Put each line's words in their likeliest order.")
    .argument('<model>', 'an ordering model, a language model or an ARPA file')
    .argument('[bags]', 'tokenised text, one bag of words a line', '-')
    .addOption(choiceOption('--search <search>', 'how to search', SEARCHES).default('beam'))
    .option('--beam <count>', 'unfinished orders to keep', integer(1, MAX_BEAM), DEFAULT_BEAM)
    .option(
      '--nbest <count>',
      'list this many orders of each line, as LINE ||| ORDER ||| SCORE',
      integer(1, MAX_NBEST),
    )
    .option('--phrases', 'keep the words between [[ and ]] together')
    .option('--tagged', 'read tokens as word/TAG; the tags help with unseen words')
    .addOption(jsonOption())
    .addOption(threadsOption());
  withServerOption(command).action(run);
}

async function run(model: string, path: string, flags: Flags): Promise<void> {
  const { search, beam, nbest = 1, phrases: brackets = false, tagged = false, threads } = flags;
  const input = textInput(path);
  const groups = requestsFor(input, (text) => ({
    model,
    text,
    search,
    beam,
    nbest,
    phrases: [],
    brackets,
    tagged,
  }));
  const local = { threads, batchSize: search === 'astar' ? 4 : 64, inlineRequests: 128 };
  const answers = answer({ model, method: 'Order', groups, local }, flags);
  await printLines(input, answers, (response, index) => format(response, index, flags));
}

function format({ orderings }: Response<'Order'>, index: number, { json, nbest }: Flags): string {
  if (!json && nbest === undefined) return orderings[0].text;
  if (!json)
    return orderings
      .map(({ text, score }) => `${index} ||| ${text} ||| ${score.toFixed(4)}`)
      .join('\n');
  const all = orderings.map(({ features, supertags, ...rest }) => ({
    ...rest,
    features: Object.fromEntries(features.map(({ name, values }) => [name, values[0]])),
    supertags: supertags.length > 0 ? supertags : undefined,
  }));
  return JSON.stringify({ ...all[0], nbest: nbest === undefined ? undefined : all });
}
