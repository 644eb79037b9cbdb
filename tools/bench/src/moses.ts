import { mkdirSync } from 'node:fs';
import type { Bench } from './bench.js';
import type { Cost } from './measure.js';

export const MOSES_PROGRAMS: readonly string[] = [
  'fast_align',
  'atools',
  'lmplz',
  'build_binary',
  'train-model.perl',
  'binarize4moses2.perl',
  'mert-moses.pl',
  'moses2',
];

const SEARCH = ['-search-algorithm', '1', '-cube-pruning-pop-limit', '400'];

/** Moses' usual recipe in a folder of its own. Each step needs the ones before it. */
export class Moses {
  /** The configuration that the last step left. */
  private ini: string;

  constructor(
    private readonly bench: Bench,
    private readonly folder: string,
  ) {
    mkdirSync(this.path('model'), { recursive: true });
    this.ini = this.path('model/moses.ini');
  }

  /** From the files `stem.source` and `stem.target` to text tables and a binary language model. */
  train(stem: string, source: string, target: string): Cost {
    const { bench } = this;
    const [left, right] = [source, target].map((side) =>
      bench.read(`${stem}.${side}`).trimEnd().split('\n'),
    );
    const pairs = bench.write(
      this.path('pairs'),
      left.map((line, at) => `${line} ||| ${right[at]}\n`).join(''),
    );
    const [forward, reverse, arpa] = ['forward', 'reverse', 'lm.arpa'].map((name) =>
      this.path(name),
    );
    const align = ['fast_align', '-i', pairs, '-d', '-o', '-v'];
    const heuristic = 'grow-diag-final-and';
    return bench.run(
      { command: align, stdout: forward },
      { command: [...align, '-r'], stdout: reverse },
      {
        command: ['atools', '-i', forward, '-j', reverse, '-c', heuristic],
        stdout: this.path(`model/aligned.${heuristic}`),
      },
      {
        command: ['lmplz', '-o', '5', '-S', '1G', '-T', '.', '--discount_fallback'],
        stdin: `${stem}.${target}`,
        stdout: arpa,
      },
      ['build_binary', arpa, this.path('lm.bin')],
      [
        ...[
          'train-model.perl',
          '-root-dir',
          this.path('.'),
          '-corpus',
          stem,
          '-f',
          source,
          '-e',
          target,
        ],
        ...['-first-step', '4', '-alignment', heuristic, '-reordering', 'msd-bidirectional-fe'],
        ...['-max-phrase-length', '7', '-lm', `0:5:${arpa}:8`, '-cores', String(bench.threads)],
      ],
    );
  }

  binarize(): Cost {
    const tables = this.path('tables');
    const text = this.bench
      .read(this.ini)
      .replace(
        /^PhraseDictionaryMemory(.*) path=\S+/m,
        (_, start: string) => `ProbingPT${start} path=${tables}`,
      )
      .replace(/^(LexicalReordering .*) path=\S+/m, '$1 property-index=0')
      .replace('lm.arpa', 'lm.bin');
    this.ini = this.bench.write(this.path('binary.ini'), text);
    return this.bench.run([
      'binarize4moses2.perl',
      `--phrase-table=${this.path('model/phrase-table.gz')}`,
      `--lex-ro=${this.path('model/reordering-table.wbe-msd-bidirectional-fe.gz')}`,
      '--num-lex-scores=6',
      `--output-dir=${tables}`,
    ]);
  }

  tune(source: string, reference: string): Cost {
    const cost = this.bench.run([
      ...['mert-moses.pl', source, reference, this.bench.find('moses2') ?? 'moses2', this.ini],
      ...[
        '--working-dir',
        this.path('tuning'),
        '--no-filter-phrase-table',
        '--batch-mira',
        '--return-best-dev',
      ],
      ...['--decoder-flags', this.searchFlags().join(' ')],
    ]);
    this.ini = this.path('tuning/moses.ini');
    return cost;
  }

  /** With cube pruning at pop limit 400, into the bench's "output". */
  translate(input: string): Cost {
    return this.bench.run({
      command: ['moses2', '-f', this.ini, ...this.searchFlags()],
      stdin: input,
    });
  }

  private searchFlags(): string[] {
    return ['-threads', String(this.bench.threads), ...SEARCH];
  }

  private path(name: string): string {
    return this.bench.path(`${this.folder}/${name}`);
  }
}
