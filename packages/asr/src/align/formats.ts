import type { Utterance } from '../data/utterance.js';
import type { Alignment, Interval } from './align-utterances.js';

/** NIST's CTM: recording, channel, start, duration, word and, if known, confidence. */
export function formatCtm(
  { id, segment }: Utterance,
  intervals: readonly (Interval & { confidence?: number })[],
): string {
  return intervals
    .map(({ label, start, end, confidence }) => {
      const times = [start + (segment?.start ?? 0), end - start].map((seconds) =>
        seconds.toFixed(2),
      );
      const fields = [segment?.recording ?? id, 1, ...times, label, confidence?.toFixed(2) ?? []];
      return `${fields.flat().join(' ')}\n`;
    })
    .join('');
}

/** A tier of a TextGrid has no gaps. */
function withSilences(intervals: readonly Interval[], duration: number): Interval[] {
  const filled: Interval[] = [];
  let time = 0;
  for (const interval of intervals) {
    if (interval.start > time) filled.push({ label: '', start: time, end: interval.start });
    filled.push(interval);
    time = interval.end;
  }
  return time < duration ? [...filled, { label: '', start: time, end: duration }] : filled;
}

function tierLines(name: string, intervals: readonly Interval[], duration: number): string[] {
  return [
    'class = "IntervalTier"',
    `name = "${name}"`,
    'xmin = 0',
    `xmax = ${duration}`,
    `intervals: size = ${intervals.length}`,
    ...intervals.flatMap(({ label, start, end }, index) => [
      `intervals [${index + 1}]:`,
      `    xmin = ${start}`,
      `    xmax = ${end}`,
      `    text = "${label.replaceAll('"', '""')}"`,
    ]),
  ];
}

/** Praat's long text format, with a tier of words and one of phones. */
export function formatTextGrid({ duration, words, phones }: Alignment): string {
  const tiers = Object.entries({ words, phones }).flatMap(([name, intervals], index) => [
    `    item [${index + 1}]:`,
    ...tierLines(name, withSilences(intervals, duration), duration).map(
      (line) => `        ${line}`,
    ),
  ]);
  const header = [
    'File type = "ooTextFile"',
    'Object class = "TextGrid"',
    '',
    'xmin = 0',
    `xmax = ${duration}`,
    'tiers? <exists>',
    'size = 2',
    'item []:',
  ];
  return `${[...header, ...tiers].join('\n')}\n`;
}
