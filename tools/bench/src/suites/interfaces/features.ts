import { readFileSync } from 'node:fs';
import { loadAligner, PairAligner } from '@noisy-channel/align';
import { loadSpeechModel, prepareRecognizer, Recognizer } from '@noisy-channel/asr';
import { loadLanguageModel, scoreSentence } from '@noisy-channel/lm';
import { loadOrderModel, Orderer } from '@noisy-channel/order';
import { loadSystem, TextTranslator } from '@noisy-channel/phrase';
import type { DecoderClient } from '@noisy-channel/rpc';
import type { Bench } from '../../bench.js';

/** One thing that a model does, through each interface. Its model is the file of the feature's name. */
export interface Feature {
  name: string;
  training: string[];
  /** Ten times the usual amount of input that training has not seen. */
  items: string[];
  load(path: string): Promise<(item: string) => unknown> | ((item: string) => unknown);
  /** The command's arguments around its model, given these items. */
  command(items: string[]): [before: string[], after: string[]];
  call(client: DecoderClient, item: string): Promise<unknown>;
  stream?(client: DecoderClient, items: string[]): AsyncIterable<unknown>;
}

const HELD_OUT = 10_000;

function sidesOf(pair: string): { source: string; target: string } {
  const [source, target] = pair.split(' ||| ');
  return { source, target };
}

/** Text comes from Multi30k's French, on which nothing was tuned, and speech from AN4. */
export function featuresOf(bench: Bench): Feature[] {
  const [french, english] = ['fr', 'en'].map((side) => {
    const lines = bench.lines(bench.data(`multi30k/train.${side}`));
    bench.writeLines(`train.${side}`, lines.slice(0, -HELD_OUT));
    return lines.slice(-HELD_OUT);
  });
  const onLines =
    (...words: string[]): Feature['command'] =>
    (items) => [words, [bench.writeLines('input', items)]];
  const recordings = bench
    .lines(bench.data('an4/test/wav.scp'))
    .map((row) => bench.data('an4/test', row.split(' ')[1]));
  return [
    {
      name: 'score',
      training: ['lm', 'train', 'train.fr'],
      items: french,
      async load(path) {
        const model = await loadLanguageModel(path);
        return (text) => scoreSentence(model, text);
      },
      command: onLines('lm', 'score'),
      call: (client, text) => client.score({ text }),
      stream: (client, items) => client.scoreStream(items.map((text) => ({ text }))),
    },
    {
      name: 'align',
      training: ['align', 'train', 'train.fr', 'train.en'],
      items: french.map((line, at) => `${line} ||| ${english[at]}`),
      load(path) {
        const aligner = new PairAligner(loadAligner(path));
        return (pair) => {
          const { source, target } = sidesOf(pair);
          return aligner.align(source.split(' '), target.split(' '));
        };
      },
      command: onLines('align', 'apply'),
      call: (client, pair) => client.align(sidesOf(pair)),
      stream: (client, pairs) => client.alignStream(pairs.map(sidesOf)),
    },
    {
      name: 'translate',
      training: ['mt', 'train', 'train.fr', 'train.en', '--tokenized'],
      items: french,
      load(path) {
        const translator = new TextTranslator(loadSystem(path));
        return (text) => translator.translate(text);
      },
      command: onLines('mt', 'translate'),
      call: (client, text) => client.translate({ text }),
      stream: (client, items) => client.translateStream(items.map((text) => ({ text }))),
    },
    {
      name: 'order',
      training: ['order', 'train', 'train.fr', '--method', 'ngram'],
      items: french,
      async load(path) {
        const orderer = new Orderer(await loadOrderModel(path));
        return (text) => orderer.order(text.split(' '));
      },
      command: onLines('order', 'run'),
      call: (client, text) => client.order({ text }),
      stream: (client, items) => client.orderStream(items.map((text) => ({ text }))),
    },
    {
      name: 'recognize',
      training: [
        'asr',
        'train',
        bench.data('an4/train'),
        '--lexicon',
        bench.data('an4/lexicon.txt'),
        '--until',
        'triphone',
      ],
      items: recordings,
      load(path) {
        const recognizer = new Recognizer(prepareRecognizer(loadSpeechModel(path)));
        return (file) => recognizer.recognize(file);
      },
      command: (items) => [
        ['asr', 'transcribe'],
        [...items, '--ctm'],
      ],
      call: (client, file) => client.recognize({ audio: readFileSync(file) }),
    },
  ];
}
