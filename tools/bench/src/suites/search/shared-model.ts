import type { Bench } from '../../bench.js';

/** One model, in each decoder's own binary form. */
export const SYSTEM = 'system.noisy';
export const MOSES_INI = 'binary.ini';

/** A model that both decoders can run: Moses' features, with the reference system's tuned weights. */
export function makeModel(bench: Bench, source: string, target: string): void {
  const plain = ['--without', 'extra-scores,gap-orientation,word-guessing,class-lm'];
  const limits = ['--distortion-limit', '6', '--max-singleton-length', '0'];
  const training = ['--tokenized', '--threads', String(bench.threads), ...plain, ...limits];
  bench.run(bench.noisy('mt', 'train', source, target, '-o', SYSTEM, ...training));
  bench.run(bench.noisy('mt', 'export', SYSTEM, '-o', 'model'));
  const tuned = bench.read(bench.data('reference/moses-decode/moses.ini')).split('[weight]')[1];
  bench.write(
    'model/moses.ini',
    `${bench.read('model/moses.ini').split('[weight]')[0]}[weight]${tuned}`,
  );
  bench.run(bench.noisy('mt', 'import', 'model/moses.ini', '-o', SYSTEM));
  if (bench.has('moses2', 'binarize4moses2.perl', 'build_binary')) binarize(bench);
}

function binarize(bench: Bench): void {
  const ini = bench.read('model/moses.ini');
  const [table, reordering, languageModel] = ['PhraseDictionary', 'LexicalReordering', 'KENLM'].map(
    (feature) =>
      bench.path(`model/${new RegExp(`^${feature}.* path=(\\S+)`, 'm').exec(ini)?.[1] ?? ''}`),
  );
  const tables = [`--phrase-table=${table}`, `--lex-ro=${reordering}`, '--num-lex-scores=6'];
  bench.run(['binarize4moses2.perl', ...tables, `--output-dir=${bench.path('tables')}`]);
  bench.run(['build_binary', languageModel, 'lm.bin']);
  const binary = ini
    .replace(/^PhraseDictionaryMemory(.*) path=\S+/m, 'ProbingPT$1 path=tables')
    .replace(/^(LexicalReordering .*) path=\S+/m, '$1 property-index=0')
    .replace(/^(KENLM .*) path=\S+/m, '$1 path=lm.bin');
  bench.write(MOSES_INI, binary);
}
