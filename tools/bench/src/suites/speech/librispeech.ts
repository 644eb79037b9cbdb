import { join } from 'node:path';
import { decodeAudio, readUtterances } from '@noisy-channel/asr';
import { dictionary } from 'cmu-pronouncing-dictionary';
import type { Bench } from '../../bench.js';
import { asr, werOf } from './runs.js';

async function secondsIn(folder: string): Promise<number> {
  let seconds = 0;
  for (const { audio } of await readUtterances([folder])) {
    for await (const { samples, sampleRate } of decodeAudio(audio))
      seconds += samples.length / sampleRate;
  }
  return seconds;
}

/** Trains, bundles, and transcribes with each set of options. */
async function measure(
  bench: Bench,
  [train, test]: string[],
  lexicon: string,
  lm: string,
  searches: string[],
): Promise<void> {
  const [trainFolder, testFolder] = [train, test].map((set) =>
    bench.data(join('librispeech', set)),
  );
  const training = asr(bench, 'train', trainFolder, '--lexicon', lexicon, '-o', 'model');
  const building = bench.run(bench.noisy('asr', 'build', 'model', '--lm', lm, '-o', 'recogniser'));
  bench.compare(`LibriSpeech ${train}`, [
    { name: 'asr train', cost: training },
    { name: 'asr build', cost: building },
  ]);
  const seconds = await secondsIn(testFolder);
  const rows = searches.map((options) => {
    const { cpuSeconds, peakBytes } = asr(
      bench,
      'transcribe',
      'recogniser',
      testFolder,
      ...options.split(' '),
    );
    return [
      options,
      werOf(bench, testFolder),
      (seconds / cpuSeconds).toFixed(1),
      (peakBytes / 1e6).toFixed(0),
    ];
  });
  bench.table(`Transcribing ${test}`, ['Options', 'WER', 'Times real time', 'Peak MB'], rows);
}

export function oneHour(bench: Bench): Promise<void> {
  const [lexicon, lm] = ['lexicon.txt', 'lm-train-bigram.arpa'].map((file) =>
    bench.data('librispeech', file),
  );
  return measure(bench, ['train-1h', 'test-small'], lexicon, lm, ['--search coarse-to-fine']);
}

/** As the transcripts are: capitals, no punctuation but apostrophes, and titles spelled out. */
function asTranscript(line: string): string {
  const joined = line
    .toUpperCase()
    .replaceAll('’', "'")
    .replace(/ (?=(N'T|'(S|D|M|LL|RE|VE))( |$))/g, '');
  const titles: Record<string, string | undefined> = {
    MR: 'MISTER',
    MRS: 'MISSUS',
    DR: 'DOCTOR',
    ST: 'SAINT',
  };
  return (joined.match(/\p{L}+('\p{L}+)*/gu) ?? []).map((word) => titles[word] ?? word).join(' ');
}

export function largeVocabulary(bench: Bench): Promise<void> {
  const lexicon = bench.writeLines(
    'cmudict',
    Object.entries(dictionary).map((entry) => entry.join(' ')),
  );
  bench.writeLines('novels', bench.lines(bench.data('eltec-eng/train.txt')).map(asTranscript));
  bench.run(bench.noisy('lm', 'train', 'novels', '--order', '4', '-o', 'lm'));
  return measure(bench, ['train', 'test'], lexicon, 'lm', [
    '--search coarse-to-fine',
    '--search beam',
  ]);
}
