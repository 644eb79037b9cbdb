import { checkWritable, NoisyError } from '@noisy-channel/core';
import { writeText } from '@noisy-channel/corpus';
import { prune, toDot, toOpenFst } from '@noisy-channel/decode';
import { DEFAULT_BEAM, loadSystem, MAX_BEAM, TextTranslator } from '@noisy-channel/phrase';
import type { Command } from 'commander';
import { withExample } from '../../help.js';
import { print } from '../../io.js';
import { choiceOption, decimal, integer } from '../../options.js';

interface Flags {
  format: string;
  symbols?: string;
  beam: number;
  margin?: number;
}

export function defineLattice(command: Command): void {
  withExample(command, 'noisy mt lattice de-en.noisy "Ein Hund rennt." --margin 0.3 > lattice.dot')
    .description("Print the lattice of one sentence's translations.")
    .argument('<system>', 'a system file')
    .argument('<sentence>', 'the text itself')
    .addOption(
      choiceOption('--format <format>', 'of the output', ['dot', 'openfst']).default('dot'),
    )
    .option('--symbols <file>', "where to write OpenFst's symbol table")
    .option('--margin <score>', 'keep only the arcs of paths this close to the best', decimal(0))
    .option('--beam <count>', 'as for mt translate', integer(1, MAX_BEAM), DEFAULT_BEAM)
    .action(printLattice);
}

async function printLattice(path: string, sentence: string, flags: Flags): Promise<void> {
  const { format, symbols, beam, margin = Infinity } = flags;
  if (symbols !== undefined) {
    if (format !== 'openfst')
      throw new NoisyError('bad-option', '--symbols needs --format openfst.');
    checkWritable(symbols);
  }
  const { lattice, textOf } = new TextTranslator(loadSystem(path)).lattice(sentence, { beam });
  const pruned = prune(lattice, margin);
  if (format === 'dot') return print(toDot(pruned, textOf));
  const written = toOpenFst(pruned, textOf);
  if (symbols !== undefined) await writeText(symbols, [written.symbols]);
  await print(written.fst);
}
