import type { Estimate } from '@noisy-channel/metrics';
import type { Bench } from '../../bench.js';
import type { Cost } from '../../measure.js';

export const AN4_LMS = {
  uniform: 'an4/lm-shipped-uniform.arpa',
  bigram: 'an4/lm-train-bigram.arpa',
};

export function asr(bench: Bench, ...args: string[]): Cost {
  return bench.run(bench.noisy('asr', ...args, '--threads', String(bench.threads)));
}

export function trainOnAn4(bench: Bench, folder: string, ...options: string[]): Cost {
  return asr(
    bench,
    'train',
    folder,
    '--lexicon',
    bench.data('an4/lexicon.txt'),
    '-o',
    'model',
    ...options,
  );
}

/** The WER of transcripts, by default the last ones printed, with its 95% interval. */
export function werOf(bench: Bench, folder: string, transcripts: string = bench.read()): string {
  bench.run(
    bench.noisy('eval', 'wer', `${folder}/text`, bench.write('heard', transcripts), '--json'),
  );
  const { score, interval } = JSON.parse(bench.read()) as Estimate;
  return `${score.toFixed(1)} (${interval.map((bound) => bound.toFixed(1)).join('–')})`;
}

/** The last model's WER on AN4's test set, with each language model. */
export function testOnAn4(bench: Bench): string[] {
  return Object.values(AN4_LMS).map((lm) => {
    asr(bench, 'transcribe', 'model', bench.data('an4/test'), '--lm', bench.data(lm));
    return werOf(bench, bench.data('an4/test'));
  });
}
