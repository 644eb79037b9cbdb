import { mkdirSync } from 'node:fs';
import type { Bench } from '../../bench.js';
import { totalCost, type Cost } from '../../measure.js';
import type { Row } from '../../report.js';
import { Kaldi } from './kaldi.js';
import { AN4_LMS, asr, testOnAn4, trainOnAn4, werOf } from './runs.js';

const FOLDS = 3;
const HEADER = ['Options', 'Uniform LM', 'Bigram', 'Training CPU s'];

function speakersOf(bench: Bench): string[] {
  return [
    ...new Set(bench.lines(bench.data('an4/train/utt2spk')).map((line) => line.split(' ')[1])),
  ];
}

/** A data folder with the training speakers whose numbers are wanted. */
function subset(bench: Bench, name: string, isWanted: (speaker: number) => boolean): string {
  const speakers = speakersOf(bench);
  const rowsOf = (table: string): string[] => bench.lines(bench.data('an4/train', table));
  const ids = rowsOf('utt2spk')
    .map((row) => row.split(' '))
    .filter(([, speaker]) => isWanted(speakers.indexOf(speaker)))
    .map(([id]) => id);
  mkdirSync(bench.path(name));
  for (const table of ['text', 'utt2spk', 'wav.scp']) {
    const rows = rowsOf(table).filter((row) => ids.includes(row.split(' ')[0]));
    bench.writeLines(
      `${name}/${table}`,
      rows.map((row) => row.replace(' wav/', ` ${bench.data('an4/train/wav')}/`)),
    );
  }
  return bench.path(name);
}

function tested(bench: Bench, name: string, { cpuSeconds }: Cost): string[] {
  return [name, ...testOnAn4(bench), cpuSeconds.toFixed(1)];
}

export function stages(bench: Bench): void {
  const variants = [
    'vq',
    'mono',
    'mono --method baum-welch',
    'triphone',
    'triphone --method baum-welch',
    'lda',
    'sat',
    'mmi',
  ];
  const rows = variants.map((variant) =>
    tested(
      bench,
      variant,
      trainOnAn4(bench, bench.data('an4/train'), '--until', ...variant.split(' ')),
    ),
  );
  bench.table('AN4 test WER by --until', HEADER, rows);
}

/** With the uniform model only, since the bigram has seen the held-out transcripts. */
export function crossValidation(bench: Bench): void {
  const folds = Array.from({ length: FOLDS }, (_, fold) => [
    subset(bench, `train-${fold}`, (speaker) => speaker % FOLDS !== fold),
    subset(bench, `test-${fold}`, (speaker) => speaker % FOLDS === fold),
  ]);
  const rows = ['vq', 'mono', 'triphone', 'lda', 'sat', 'mmi'].map((stage) => {
    const heard = folds.map(([training, heldOut]) => {
      trainOnAn4(bench, training, '--until', stage);
      asr(bench, 'transcribe', 'model', heldOut, '--lm', bench.data(AN4_LMS.uniform));
      return bench.read();
    });
    return [stage, werOf(bench, bench.data('an4/train'), heard.join(''))];
  });
  bench.table(`WER in ${FOLDS} folds of AN4's training speakers`, ['--until', 'Uniform LM'], rows);
}

export function hardships(bench: Bench): void {
  const all = bench.data('an4/train');
  const few = subset(bench, 'few', (speaker) => speaker % 15 === 0);
  const rows = [
    tested(bench, '8 kHz', trainOnAn4(bench, all, '--sample-rate', '8000')),
    tested(bench, '5 speakers', trainOnAn4(bench, few)),
    tested(bench, '5 speakers, --until triphone', trainOnAn4(bench, few, '--until', 'triphone')),
    tested(bench, 'no lexicon', asr(bench, 'train', all, '-o', 'model')),
  ];
  bench.table('AN4 test WER in harder cases', HEADER, rows);
}

export function againstKaldi(bench: Bench): void {
  const [train, test, lm] = ['an4/train', 'an4/test', AN4_LMS.uniform].map((path) =>
    bench.data(path),
  );
  const row = (name: string, cost: Cost, folder: string = test): Row => ({
    name,
    cost,
    quality: `WER ${werOf(bench, folder)}`,
  });
  const ours = (...options: string[]): Row => {
    const cost = trainOnAn4(bench, train, ...options);
    asr(bench, 'transcribe', 'model', test, '--lm', lm);
    return row('noisy', cost);
  };
  const best = [ours()];
  const triphones = [ours('--until', 'triphone')];
  const decoding = [row('noisy', asr(bench, 'transcribe', 'model', train, '--lm', lm), train)];
  const kaldi = Kaldi.find(bench, bench.data('an4/lexicon.txt'));
  if (kaldi) {
    const align = (model: string, script: string = 'align_si'): string =>
      `steps/${script}.sh --nj 1 train lang ${model} ${model}-ali`;
    const early = totalCost([
      kaldi.features(train, 'train'),
      kaldi.run(
        'steps/train_mono.sh --nj 1 train lang mono',
        align('mono'),
        'steps/train_deltas.sh 200 1600 train lang mono-ali tri',
      ),
    ]);
    kaldi.features(test, 'test');
    kaldi.makeGraph('tri', lm);
    kaldi.transcribe('tri', 'test', 16);
    triphones.push(row('Kaldi', early));
    for (const beam of [13, 16])
      decoding.push(row(`Kaldi, beam ${beam}`, kaldi.transcribe('tri', 'train', beam), train));
    const late = kaldi.run(
      align('tri'),
      'steps/train_lda_mllt.sh 200 1600 train lang tri-ali lda',
      align('lda'),
      'steps/train_sat.sh 200 1600 train lang lda-ali sat',
      align('sat', 'align_fmllr'),
      'steps/make_denlats.sh --nj 1 --transform-dir sat-ali train lang sat lattices',
      'steps/train_mmi.sh --boost 0.1 train lang sat-ali lattices mmi',
    );
    kaldi.makeGraph('sat', lm);
    kaldi.transcribeAdapted('sat', 'test', 'mmi');
    best.push(row('Kaldi', totalCost([early, late])));
  }
  bench.compare('AN4: audio to triphones', triphones);
  bench.compare('AN4: transcribing the 42 training minutes with those', decoding);
  bench.compare('AN4: the whole recipe', best);
}
