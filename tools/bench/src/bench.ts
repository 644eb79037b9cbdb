import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { NOISY } from '@noisy-channel/launch';
import { measure, totalCost, type Cost, type Step } from './measure.js';
import { formatComparison, formatTable, type Row } from './report.js';

/** Benchmarks by name. `area/case` names let `npm run bench -- area` run a whole area. */
export type Suite = Record<string, (bench: Bench) => void | Promise<void>>;

/** What one benchmark works with: the data, a scratch folder of its own, and the programs. */
export class Bench {
  constructor(
    private readonly dataFolder: string,
    private readonly folder: string,
    /** How many threads every contender gets. */
    readonly threads: number,
  ) {}

  /** The path of a file in NOISY_DATA. */
  data(...path: string[]): string {
    const file = resolve(this.dataFolder, ...path);
    if (!existsSync(file))
      throw new Error(`${file} is missing. Unpack its data set in NOISY_DATA.`);
    return file;
  }

  /** The path of a file in the scratch folder, where every step runs. */
  path(name: string): string {
    return resolve(this.folder, name);
  }

  /** A scratch file's text; by default, what the last step printed. */
  read(name: string = 'output'): string {
    return readFileSync(this.path(name), 'utf8');
  }

  lines(name?: string): string[] {
    return this.read(name).split('\n').slice(0, -1);
  }

  writeLines(name: string, lines: readonly string[]): string {
    return this.write(name, lines.map((line) => `${line}\n`).join(''));
  }

  write(name: string, content: string | Uint8Array): string {
    writeFileSync(this.path(name), content);
    return this.path(name);
  }

  /** Where a program is on PATH, if it is. */
  find(program: string): string | undefined {
    const folders = (process.env.PATH ?? '').split(delimiter);
    return folders.map((folder) => join(folder, program)).find((path) => existsSync(path));
  }

  /** Whether a peer's programs are all on PATH. If not, says so. */
  has(...programs: string[]): boolean {
    const missing = programs.filter((program) => this.find(program) === undefined);
    if (missing.length > 0) console.error(`skipping a peer: ${missing.join(', ')} not on PATH`);
    return missing.length === 0;
  }

  /** The command line that runs `noisy`. */
  noisy(...args: string[]): string[] {
    return [process.execPath, NOISY, ...args];
  }

  /** Runs steps in turn and gives their total cost. OpenMP programs get `threads` threads. */
  run(...steps: (Step | string[])[]): Cost {
    return totalCost(
      steps.map((given) => {
        const step = Array.isArray(given) ? { command: given } : given;
        const env = { OMP_NUM_THREADS: String(this.threads), ...step.env };
        return measure(this.folder, { ...step, env });
      }),
    );
  }

  /** Prints contenders side by side, ours first. */
  compare(title: string, rows: readonly Row[]): void {
    console.log(formatComparison(title, rows));
  }

  table(title: string, header: string[], rows: readonly string[][]): void {
    console.log(formatTable(title, header, rows));
  }
}
