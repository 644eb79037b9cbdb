import { mkdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Bench } from '../../bench.js';
import type { Cost } from '../../measure.js';

function rowsOf(path: string): string[][] {
  const lines = readFileSync(path, 'utf8').trim().split('\n');
  return lines.sort().map((line) => line.trim().split(/\s+/));
}

function textOf(rows: readonly (readonly string[])[]): string {
  return rows.map((row) => `${row.join(' ')}\n`).join('');
}

/** Kaldi's standard scripts, run as one job in the benchmark's folder. */
export class Kaldi {
  private constructor(private readonly bench: Bench) {}

  /** Needs Kaldi's programs and its folder `egs/wsj/s5/steps` on PATH. */
  static find(bench: Bench, lexicon: string): Kaldi | undefined {
    const script = bench.has('gmm-decode-faster', 'train_mono.sh') && bench.find('train_mono.sh');
    if (!script) return undefined;
    const steps = dirname(realpathSync(script));
    symlinkSync(steps, bench.path('steps'));
    symlinkSync(resolve(steps, '../utils'), bench.path('utils'));
    bench.write('path.sh', 'export PATH=$PWD/utils:$PATH LC_ALL=C\n');
    bench.write('mfcc.conf', '--use-energy=false\n');
    const kaldi = new Kaldi(bench);
    kaldi.prepareLexicon(lexicon);
    return kaldi;
  }

  /** Runs shell commands in turn. Their last output is the benchmark's. */
  run(...commands: string[]): Cost {
    const script = `set -eo pipefail; . ./path.sh; ${commands.join('; ')}`;
    return this.bench.run({ command: ['bash', '-c', script], env: { OPENBLAS_NUM_THREADS: '1' } });
  }

  /** Copies a data folder to `name` and computes its features. */
  features(folder: string, name: string): Cost {
    const { bench } = this;
    mkdirSync(bench.path(name));
    for (const file of ['text', 'utt2spk'])
      bench.write(`${name}/${file}`, textOf(rowsOf(resolve(folder, file))));
    const recordings = rowsOf(resolve(folder, 'wav.scp'));
    bench.write(
      `${name}/wav.scp`,
      textOf(recordings.map(([id, path]) => [id, resolve(folder, path)])),
    );
    this.run(`utils/utt2spk_to_spk2utt.pl ${name}/utt2spk >${name}/spk2utt`);
    return this.run(
      `steps/make_mfcc.sh --nj 1 --mfcc-config mfcc.conf ${name}`,
      `steps/compute_cmvn_stats.sh ${name}`,
    );
  }

  /** Compiles `model/graph` for a language model. */
  makeGraph(model: string, arpa: string): void {
    this.bench.write('lm.arpa', readFileSync(arpa));
    this.run(
      `rm -rf lang-test ${model}/graph`,
      'cp -r lang lang-test',
      `arpa2fst --disambig-symbol='#0' --read-symbol-table=lang/words.txt <(grep -v '<UNK>' lm.arpa) lang-test/G.fst`,
      `utils/mkgraph.sh lang-test ${model} ${model}/graph`,
    );
  }

  /** From audio to `id words` lines in the file "output", by the quickest of Kaldi's decoders. */
  transcribe(model: string, data: string, beam: number): Cost {
    return this.run(
      `compute-mfcc-feats --config=mfcc.conf scp:${data}/wav.scp ark,scp:now.ark,now.scp`,
      `compute-cmvn-stats --spk2utt=ark:${data}/spk2utt scp:now.scp ark:now.cmvn`,
      `apply-cmvn --utt2spk=ark:${data}/utt2spk ark:now.cmvn scp:now.scp ark:- | add-deltas ark:- ark:- | ` +
        `gmm-decode-faster --beam=${beam} --acoustic-scale=0.1 ${model}/final.mdl ${model}/graph/HCLG.fst ark:- ark,t:- | ` +
        'utils/int2sym.pl -f 2- lang/words.txt',
    );
  }

  /** The same with two passes and speaker adaptation, from features that are already there. */
  transcribeAdapted(model: string, data: string, finalModel: string = model): Cost {
    const beams = '--first-beam 16 --beam 20 --lattice-beam 10';
    return this.run(
      `rm -rf ${model}/decode*`,
      `steps/decode_fmllr.sh --nj 1 --skip-scoring true ${beams} --final-model ${finalModel}/final.mdl ${model}/graph ${data} ${model}/decode >&2`,
      `lattice-best-path --acoustic-scale=0.1 "ark:gunzip -c ${model}/decode/lat.1.gz|" ark,t:- | utils/int2sym.pl -f 2- lang/words.txt`,
    );
  }

  private prepareLexicon(path: string): void {
    const { bench } = this;
    const rows = rowsOf(path);
    const phones = [...new Set(rows.flatMap((row) => row.slice(1)))].sort();
    mkdirSync(bench.path('dict'));
    bench.write('dict/lexicon.txt', textOf([...rows, ['<UNK>', 'SIL']]));
    bench.write('dict/nonsilence_phones.txt', textOf(phones.map((phone) => [phone])));
    bench.write('dict/silence_phones.txt', 'SIL\n');
    bench.write('dict/optional_silence.txt', 'SIL\n');
    this.run(`utils/prepare_lang.sh dict '<UNK>' lang-work lang`);
  }
}
