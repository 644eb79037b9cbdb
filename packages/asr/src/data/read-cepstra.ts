import { concatenate } from '@noisy-channel/core';
import { readAudio } from '../audio/read-audio.js';
import { MfccStream, type Mfcc } from '../features/mfcc.js';
import { asMatrix, type Matrix } from '../math/matrix.js';
import { counted, listSome, type OnWarning } from '../messages.js';
import type { Utterance } from './utterance.js';

/** One recording, read once from front to back, from which segments are cut in order of start. */
class Tape {
  private readonly held: Float32Array[] = [];
  /** The place in the recording of the first held sample. */
  private offset: number = 0;

  constructor(readonly chunks: AsyncGenerator<Float32Array, void>) {}

  /** The samples from `start` up to `end`. Those from `keepFrom` on stay for the next segment. */
  async *cut(start: number, end: number, keepFrom: number): AsyncGenerator<Float32Array> {
    for (let index = 0, at = this.offset; at < end;) {
      if (index === this.held.length) {
        const { done, value } = await this.chunks.next();
        if (done) return;
        this.held.push(value);
      }
      const chunk = this.held[index];
      if (at + chunk.length > start) yield chunk.subarray(Math.max(0, start - at), end - at);
      at += chunk.length;
      if (at > keepFrom) {
        index++;
      } else {
        this.held.shift();
        this.offset = at;
      }
    }
  }
}

/** Turns utterances into cepstra, and notes what their owner should hear about. */
export class CepstraReader {
  private readonly narrow: Set<string> = new Set();
  private readonly empty: string[] = [];

  /** @param stretch Makes the speech this many times as long, and its pitch that much lower. */
  constructor(
    private readonly mfcc: Mfcc,
    private readonly stretch: number = 1,
  ) {}

  /**
   * Streams each utterance in turn; take all of its cepstra before going on to the next.
   * @param utterances With each recording's segments together, in order of their start.
   */
  async *stream<U extends Utterance>(
    utterances: readonly U[],
  ): AsyncGenerator<[U, AsyncIterable<Matrix>]> {
    const sampleRate = Math.round(this.stretch * this.mfcc.frontEnd.sampleRate);
    const toSample = (seconds: number): number => Math.round(seconds * sampleRate);
    let tape: Tape | undefined;
    try {
      for (const [index, utterance] of utterances.entries()) {
        const { id, audio, segment } = utterance;
        const next = utterances.at(index + 1);
        const keepFrom =
          segment && next?.segment && next.audio === audio ? next.segment.start : Infinity;
        tape ??= new Tape(
          readAudio(audio, sampleRate, (own) => {
            if (own < sampleRate) this.narrow.add(segment?.recording ?? id);
          }),
        );
        const samples = tape.cut(
          toSample(segment?.start ?? 0),
          toSample(segment?.end ?? Infinity),
          toSample(keepFrom),
        );
        yield [utterance, this.toCepstra(id, samples)];
        if (keepFrom < Infinity) continue;
        await tape.chunks.return();
        tape = undefined;
      }
    } finally {
      await tape?.chunks.return();
    }
  }

  /** Gives each utterance's cepstra at once. */
  async *whole<U extends Utterance>(utterances: readonly U[]): AsyncGenerator<[U, Matrix]> {
    for await (const [utterance, pieces] of this.stream(utterances)) {
      const values: Float32Array[] = [];
      for await (const piece of pieces) values.push(piece.values);
      yield [utterance, asMatrix(concatenate(Float32Array, values), this.mfcc.frontEnd.cepstra)];
    }
  }

  report(onWarning: OnWarning | undefined): void {
    const { narrow, empty } = this;
    if (narrow.size > 0) {
      onWarning?.(
        `the model is for ${this.mfcc.frontEnd.sampleRate} Hz, and one trained with a lower --sample-rate would suit ${counted(narrow.size, 'recording')} better: ${listSome([...narrow], 3)}`,
      );
    }
    if (empty.length > 0)
      onWarning?.(
        `less than one frame of audio in ${counted(empty.length, 'utterance')}: ${listSome(empty)}`,
      );
  }

  private async *toCepstra(
    id: string,
    samples: AsyncIterable<Float32Array>,
  ): AsyncGenerator<Matrix> {
    const stream = new MfccStream(this.mfcc);
    let frames = 0;
    for await (const chunk of samples) {
      const cepstra = stream.push(chunk);
      frames += cepstra.rows;
      yield cepstra;
    }
    if (frames === 0) this.empty.push(id);
  }
}
