import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { fileError, NoisyError } from '@noisy-channel/core';
import { readLines } from '@noisy-channel/corpus';
import type { OnWarning } from '../messages.js';
import { readKaldiFolder } from './kaldi-folder.js';
import { compareText, splitWords, type Utterance } from './utterance.js';

export interface ReadOptions {
  /** Whether to read what was said: a data folder's `text`, or the `.txt` beside each recording. */
  withText?: boolean;
  onWarning?: OnWarning;
}

const AUDIO_NAME = /\.(wav|wave|flac|mp3|sph)$/i;
const HIDDEN_NAME = /(^|[\\/])\./;

/** A recording, and the ids that it could have, from the shortest on. */
interface Recording {
  path: string;
  names: string[];
}

function withoutExtension(path: string): string {
  return path.slice(0, path.length - extname(path).length);
}

function recordingOf(path: string, name: string): Recording {
  const names = [withoutExtension(name), name, withoutExtension(path), path];
  return { path, names: names.map((id) => id.replaceAll('\\', '/').replace(/\s/g, '_')) };
}

function listRecordings(folder: string): Recording[] {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => AUDIO_NAME.test(name) && !HIDDEN_NAME.test(name))
    .sort(compareText);
  if (names.length > 0) return names.map((name) => recordingOf(join(folder, name), name));
  throw new NoisyError(
    'bad-input',
    `${folder} has no wav.scp and no WAV, FLAC, MP3 or SPHERE files. Check the path.`,
  );
}

async function transcriptOf(path: string): Promise<string[] | undefined> {
  const candidates = [withoutExtension(path), path].flatMap((stem) => [
    `${stem}.txt`,
    `${stem}.TXT`,
  ]);
  const found = candidates.find((candidate) => existsSync(candidate));
  return found === undefined ? undefined : splitWords((await readLines(found)).join(' '));
}

/** Each recording's shortest name that no other shares. */
function chooseIds(recordings: readonly Recording[]): string[] {
  const counts = new Map<string, number>();
  for (const name of recordings.flatMap(({ names }) => [...new Set(names)])) {
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  return recordings.map(({ names }) => names.find((name) => counts.get(name) === 1) ?? names[0]);
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch (error) {
    throw fileError('read', path, error);
  }
}

/** The utterances of Kaldi data folders, folders of recordings and audio files, in that order given. */
export async function readUtterances(
  paths: string | readonly string[],
  { withText = false, onWarning }: ReadOptions = {},
): Promise<Utterance[]> {
  const utterances: Utterance[][] = [];
  const loose = new Map<Utterance, Recording>();
  for (const path of [paths].flat()) {
    if (isFolder(path) && existsSync(join(path, 'wav.scp'))) {
      utterances.push(await readKaldiFolder(path, withText, onWarning));
      continue;
    }
    for (const recording of isFolder(path)
      ? listRecordings(path)
      : [recordingOf(path, basename(path))]) {
      const words = withText ? await transcriptOf(recording.path) : undefined;
      const utterance = { id: '', audio: recording.path, words };
      loose.set(utterance, recording);
      utterances.push([utterance]);
    }
  }
  const ids = chooseIds([...loose.values()]);
  [...loose.keys()].forEach((utterance, index) => (utterance.id = ids[index]));
  return utterances.flat();
}
