import { inspectModel, type ModelSummary, type PartSummary } from '@noisy-channel/schema/inspect';
import type { Command } from 'commander';
import { withExample } from '../help.js';
import { print, printJson } from '../io.js';
import { jsonOption } from '../options.js';

export function define(command: Command): void {
  withExample(command, 'noisy inspect de-en.noisy')
    .description('Verify a model file and print its kind, format version, options and sizes.')
    .argument('<model>', 'any model file')
    .addOption(jsonOption())
    .action(async (path: string, flags: { json?: boolean }) => {
      const summary = inspectModel(path);
      await (flags.json ? printJson(summary) : print(`${describe(summary).join('\n')}\n`));
    });
}

function describe({ kind, formatVersion, options, inputs, root }: ModelSummary): string[] {
  return [
    `kind: ${kind}`,
    `format version: ${formatVersion}`,
    'options:',
    ...indent(Object.entries(options).map(([name, value]) => `${name}: ${value}`)),
    'inputs (SHA-256):',
    ...indent(Object.entries(inputs).map(([name, hash]) => `${name}: ${hash}`)),
    ...describePart('model', root),
  ];
}

function describePart(name: string, { type, bytes, fields, arrays, parts }: PartSummary): string[] {
  const count = (value: number): string => value.toLocaleString('en');
  return [
    `${name}: ${type}, ${count(bytes)} bytes`,
    ...indent([
      ...Object.entries(fields).map(([field, value]) => `${field}: ${JSON.stringify(value)}`),
      ...Object.entries(arrays).map(
        ([key, array]) => `${key}: ${count(array.length)} ${array.type}`,
      ),
      ...Object.entries(parts).flatMap(([key, part]) => describePart(key, part)),
    ]),
  ];
}

function indent(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
