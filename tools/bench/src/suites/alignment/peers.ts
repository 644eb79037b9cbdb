import type { Bench } from '../../bench.js';
import { totalCost, type Cost } from '../../measure.js';

// Each aligns text.fr with text.en both ways, into the files "forward" and "backward". Putting the
// text into the peer's own format is left out of its time.

export function fastAlign(bench: Bench): Cost {
  const english = bench.lines('text.en');
  bench.writeLines(
    'pairs',
    bench.lines('text.fr').map((line, at) => `${line} ||| ${english[at]}`),
  );
  const command = ['fast_align', '-i', 'pairs', '-d', '-o', '-v'];
  return bench.run(
    { command, stdout: 'forward' },
    { command: [...command, '-r'], stdout: 'backward' },
  );
}

/** The C program, with the defaults of its Python command. */
export function eflomal(bench: Bench): Cost {
  const [pairs] = ['fr', 'en'].map((side) => {
    const ids = new Map<string, number>();
    const idOf = (word: string): number => ids.get(word) ?? ids.set(word, ids.size).size - 1;
    const lines = bench.lines(`text.${side}`).map((line) => {
      const words = line.toLowerCase().match(/\S+/g) ?? [];
      return [words.length, ...words.map(idOf)].join(' ');
    });
    bench.writeLines(`ids.${side}`, [`${lines.length} ${ids.size}`].concat(lines));
    return lines.length;
  });
  const last = Math.max(2, Math.round(5000 / Math.sqrt(pairs)));
  const early = Math.max(1, last >> 2);
  const passes = [Math.max(2, early), early, last].flatMap((count, at) => [
    `-${at + 1}`,
    String(count),
  ]);
  const files = ['-s', 'ids.fr', '-t', 'ids.en', '-f', 'forward', '-r', 'backward'];
  return bench.run(['eflomal', '-q', '-m', '3', '-n', '3', '-N', '0.2', ...passes, ...files]);
}

const GIZA_PASSES = { ibm1: [5, 0, 0], hmm: [5, 5, 0], ibm3: [5, 5, 5] };

export function giza(bench: Bench, model: keyof typeof GIZA_PASSES): Cost {
  const [first, hmm, third] = GIZA_PASSES[model].map(String);
  const passes = ['-m1', first, '-mh', hmm, '-m3', third, '-m2', '0', '-m4', '0', '-m5', '0'];
  // It names its files after those of the text, less a known ending.
  for (const side of ['fr', 'en']) bench.write(side, bench.read(`text.${side}`));
  bench.run(['plain2snt.out', 'fr', 'en']);
  const costs = [
    ['fr', 'en', 'forward'],
    ['en', 'fr', 'backward'],
  ].map(([given, generated, output]) => {
    const [source, target, corpus] = [
      `${given}.vcb`,
      `${generated}.vcb`,
      `${given}_${generated}.snt`,
    ];
    const dumps = ['-onlyaldumps', '1', '-t1', first, '-th', hmm];
    const files = [
      '-S',
      source,
      '-T',
      target,
      '-C',
      corpus,
      '-CoocurrenceFile',
      'cooc',
      '-o',
      'giza',
    ];
    const cost = bench.run(
      { command: ['snt2cooc.out', source, target, corpus], stdout: 'cooc' },
      { command: ['GIZA++', ...files, ...passes, ...dumps], env: { USER: 'bench' } },
    );
    const dump = { ibm1: 'giza.A1.5', hmm: 'giza.Ahmm.5', ibm3: 'giza.A3.final' }[model];
    const lines = bench.lines(dump).filter((_, at) => at % 3 === 2);
    bench.writeLines(
      output,
      lines.map((line) => linksOfGiza(line, given === 'fr')),
    );
    return cost;
  });
  return totalCost(costs);
}

/** After each given word, NULL first, GIZA++ lists the positions that it generated, from 1. */
function linksOfGiza(line: string, isForward: boolean): string {
  return [...line.matchAll(/\(\{([\d ]*)\}\)/g)]
    .slice(1)
    .flatMap(([, list], given) =>
      (list.match(/\d+/g) ?? []).map((position) => {
        const generated = Number(position) - 1;
        return isForward ? `${given}-${generated}` : `${generated}-${given}`;
      }),
    )
    .join(' ');
}
