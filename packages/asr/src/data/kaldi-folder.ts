import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { lineError, NoisyError } from '@noisy-channel/core';
import { readLines, toSource, type TextInput } from '@noisy-channel/corpus';
import { counted, listSome, type OnWarning } from '../messages.js';
import { splitWords, type Utterance } from './utterance.js';

interface Row {
  line: number;
  value: string;
}

/** Reads lines of an id and what follows it, in any order. */
export async function readTable(input: TextInput): Promise<Map<string, Row>> {
  const rows = new Map<string, Row>();
  (await readLines(input)).forEach((text, index) => {
    const [id] = text.trim().split(/\s/, 1);
    if (id === '') return;
    const value = text.trim().slice(id.length).trim();
    const earlier = rows.get(id);
    if (earlier && earlier.value !== value) {
      throw lineError(
        toSource(input).name,
        index + 1,
        `the id ${id} is also on line ${earlier.line}. Give each its own id.`,
      );
    }
    rows.set(id, { line: index + 1, value });
  });
  return rows;
}

function audioPath(folder: string, { line, value }: Row): string {
  const table = join(folder, 'wav.scp');
  if (value.endsWith('|')) {
    throw lineError(
      table,
      line,
      'this is a shell pipe, and commands in data files are never run. Name the audio file itself (WAV, FLAC, MP3 and SPHERE are read at any rate), or run the command yourself and name its output.',
    );
  }
  if (value === '')
    throw lineError(table, line, 'there is no path. Write an id, then its audio file.');
  // Kaldi's own paths start from the working directory.
  const path = value.replace(/^"(.*)"$/, '$1');
  const found = [resolve(folder, path), path].find((candidate) => existsSync(candidate));
  if (found === undefined) {
    throw lineError(
      table,
      line,
      `there is no file ${path}. Give its path from the data folder, or a full one.`,
    );
  }
  return found;
}

async function readSegments(folder: string, recordings: Map<string, string>): Promise<Utterance[]> {
  const table = join(folder, 'segments');
  return [...(await readTable(table))].map(([id, { line, value }]) => {
    const [recording, ...times] = splitWords(value);
    const start = Number(times[0]);
    const end = Number(times[1]) === -1 ? Infinity : Number(times[1]);
    if (!(start >= 0 && end >= start)) {
      throw lineError(
        table,
        line,
        'write an id, a recording, a start and a later end, in seconds such as 1.25.',
      );
    }
    const audio = recordings.get(recording);
    if (audio === undefined)
      throw lineError(table, line, `the recording ${recording} is not in wav.scp. Add it there.`);
    return { id, audio, segment: { recording, start, end } };
  });
}

async function addTranscripts(
  folder: string,
  utterances: Utterance[],
  onWarning?: OnWarning,
): Promise<void> {
  const text = await readTable(join(folder, 'text'));
  for (const utterance of utterances) {
    const row = text.get(utterance.id);
    if (row) utterance.words = splitWords(row.value);
    text.delete(utterance.id);
  }
  if (text.size === 0) return;
  onWarning?.(
    `${join(folder, 'text')} has ${counted(text.size, 'transcript')} without audio: ${listSome([...text.keys()])}`,
  );
}

/** Reads `wav.scp`, with `segments` and `utt2spk` if they are there, and `text` if it is wanted. */
export async function readKaldiFolder(
  folder: string,
  withText: boolean,
  onWarning?: OnWarning,
): Promise<Utterance[]> {
  const rows = [...(await readTable(join(folder, 'wav.scp')))];
  const recordings = new Map(rows.map(([id, row]) => [id, audioPath(folder, row)]));
  const utterances: Utterance[] = existsSync(join(folder, 'segments'))
    ? await readSegments(folder, recordings)
    : [...recordings].map(([id, audio]) => ({ id, audio }));
  if (utterances.length === 0) {
    throw new NoisyError(
      'bad-input',
      `${folder} lists no utterances. Check its wav.scp and segments.`,
    );
  }
  if (existsSync(join(folder, 'utt2spk'))) {
    const speakers = await readTable(join(folder, 'utt2spk'));
    for (const utterance of utterances) utterance.speaker = speakers.get(utterance.id)?.value;
  }
  if (withText) await addTranscripts(folder, utterances, onWarning);
  return utterances;
}
