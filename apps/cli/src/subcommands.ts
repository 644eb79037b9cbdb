import type { Command } from 'commander';

/** By name, how to load the function that defines each subcommand. */
export type Subcommands = Record<string, () => Promise<(command: Command) => void>>;

/** Loads only the subcommand that will run. If none is named, the help needs them all. */
export async function addSubcommands(
  parent: Command,
  subcommands: Subcommands,
  wanted: string = '',
): Promise<void> {
  const names = Object.hasOwn(subcommands, wanted) ? [wanted] : Object.keys(subcommands);
  for (const name of names) (await subcommands[name]())(parent.command(name));
}
