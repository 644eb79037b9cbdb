import type { Transcript } from '@noisy-channel/rpc';
import { NBEST, showResults } from './alternatives.js';
import { call } from './api.js';
import { record, SAMPLE_RATE, samplesOf, toBase64 } from './audio.js';
import { element, note } from './dom.js';
import { panel, searchField, type Panel } from './panel.js';
import { spectrogram } from './spectrogram.js';

export function speechPanel(model: string): Panel {
  let audio: Promise<Blob> | undefined;
  const use = (given: Blob | Promise<Blob> | undefined): void => {
    if (!given) return;
    audio = Promise.resolve(given);
    made.submit();
  };
  const [searchLabel, search] = searchField();
  const made = panel(
    'Transcribe',
    [dropZone(use)],
    [recordButton(use), searchLabel],
    async (signal) => {
      if (!audio) throw new Error('Choose or record some audio first.');
      const file = await audio;
      const request = { model, audio: await toBase64(file), search: search.value, nbest: NBEST };
      const { transcripts } = await call('Recognize', request, signal);
      const samples = await samplesOf(file).catch(() => undefined);
      if (!samples)
        return showResults('Transcript', transcripts, () =>
          note('This browser cannot draw this format.'),
        );
      const picture = spectrogram(samples);
      return showResults('Transcript', transcripts, (chosen) =>
        timeline(chosen, picture, samples.length / SAMPLE_RATE),
      );
    },
  );
  return made;
}

function dropZone(use: (file: Blob | undefined) => void): HTMLElement {
  const chooser = element('input', { type: 'file' });
  chooser.onchange = (): void => {
    use(chooser.files?.[0]);
  };
  const zone = element(
    'label',
    { className: 'drop' },
    'Drop a WAV, FLAC or MP3 file here, or ',
    chooser,
  );
  zone.ondragover = zone.ondrop = (event): void => {
    event.preventDefault();
    if (event.type === 'drop') use(event.dataTransfer?.files[0]);
  };
  return zone;
}

function recordButton(use: (recording: Promise<Blob>) => void): HTMLElement {
  const button = element('button', { type: 'button', ariaPressed: 'false' }, 'Record');
  let recording: ReturnType<typeof record> | undefined;
  const toggle = (): void => {
    if (recording) use(recording.then((stop) => stop()));
    recording = recording ? undefined : record();
    button.ariaPressed = String(recording !== undefined);
    button.textContent = recording ? 'Stop' : 'Record';
    // A refused microphone is reported at once, not when the user presses Stop.
    recording?.catch(() => {
      if (recording) toggle();
    });
  };
  button.onclick = toggle;
  return button;
}

function timeline({ words }: Transcript, picture: HTMLElement, seconds: number): HTMLElement {
  const labels = words.map(({ word, start, end, confidence }) => {
    const label = element('span', {}, `${word}\n${Math.round(100 * confidence)}%`);
    label.style.left = `${(100 * start) / seconds}%`;
    label.style.width = `${(100 * (end - start)) / seconds}%`;
    return label;
  });
  const whole = element('div', { className: 'timeline' }, picture, ...labels);
  // A long recording scrolls, so that its words stay apart.
  whole.style.minWidth = `${8 * seconds}rem`;
  return whole;
}
