import { Store } from '@noisy-channel/core';
import { fromLines } from '../index.js';
import { readParallelText, type ParallelText } from '../raw.js';

async function hashes(text: ParallelText) {
  const { source, target } = await readParallelText(text, new Store(), { tokenized: false });
  return [source.hash(), target.hash()];
}

const files = {
  source: fromLines(['Sag "Hallo" & geh.', 'Ohne Partner', 'Ein <b>Haus</b>']),
  target: fromLines(['Say "hello" & go.', '', 'A house']),
};

const tmx = (extra = '') =>
  fromLines(
    [
      '<?xml version="1.0"?><!DOCTYPE tmx SYSTEM "tmx14.dtd">',
      '<tmx version="1.4"><header srclang="DE-de"/><body>',
      '<tu><note>no text</note><tuv xml:lang="en-GB"><seg><![CDATA[Say "hello" & go.]]></seg></tuv>',
      '<tuv xml:lang="de-DE"><seg>Sag &quot;Hallo&#34; &amp;\r',
      'geh.</seg></tuv></tu>',
      `<tu><tuv lang="DE"><seg>Ohne Partner</seg></tuv>${extra}</tu>`,
      '<tu><tuv xml:lang="de"><seg>Ein <bpt i="1">{\\b </bpt>Haus<ept i="1">}</ept></seg></tuv>',
      '<tuv xml:lang="en"><seg>A <hi>house</hi></seg></tuv></tu></body></tmx>',
    ],
    'memory.TMX',
  );

test('two files, a TSV file and a TMX file give the same corpus', async () => {
  const expected = await hashes(files);
  const rows = [
    '"Sag ""Hallo"" & geh."\tSay "hello" & go.\t',
    'Ohne Partner\t',
    'Ein Haus \t\tA house',
  ];
  expect(await hashes({ pairs: fromLines(rows) })).toEqual(expected);
  expect(await hashes({ pairs: tmx() })).toEqual(expected);
});

test('quotes around every cell and blank rows are not part of the text', async () => {
  const rows = ['"Sag ""Hallo"" & geh."\t"Say ""hello"" & go."', '', '"Ohne Partner"\t""'];
  const quoted = fromLines([...rows, '"Ein Haus"\t"A house"', '\t']);
  expect(await hashes({ pairs: quoted })).toEqual(await hashes(files));
});

test('quotes around only some cells are', async () => {
  expect(await hashes({ pairs: fromLines(['"Ja."\t"Yes."', 'Nein.\tNo.']) })).toEqual(
    await hashes({ source: fromLines(['"Ja."', 'Nein.']), target: fromLines(['"Yes."', 'No.']) }),
  );
});

test('a TMX file with a third language needs the pair named', async () => {
  const pairs = tmx('<tuv xml:lang="fr"><seg>Seul</seg></tuv>');
  await expect(hashes({ pairs })).rejects.toThrow(/languages en-gb, de-de, de, fr.*--languages/);
  await expect(hashes({ pairs, languages: ['de', 'es'] })).rejects.toThrow(/no text in "es"/);
  expect(await hashes({ pairs, languages: ['de', 'EN'] })).toEqual(await hashes(files));
});

test.each([
  [fromLines(['a\tb', 'a b'], 'p.tsv'), /p.tsv, line 2: no tab/],
  [fromLines(['a\tb\tc'], 'p.tsv'), /p.tsv, line 1: 3 columns/],
  [fromLines([], 'p.tsv'), /p.tsv is empty/],
  [fromLines(['<tmx>', '<body><tu></body>'], 'p.tmx'), /p.tmx, line 2: not well-formed/],
  [fromLines(['<tmx>', '<body>'], 'p.tmx'), /not well-formed/],
])('a broken file is refused (%#)', async (pairs, message) => {
  await expect(hashes({ pairs })).rejects.toThrow(message);
});
