import { concatenate } from '@noisy-channel/core';
import { PhoneAlignments, PhoneSpansBuilder, type PlacedPhone } from '../align/phone-spans.js';
import { asMatrix, rowRange, type Matrix } from '../math/matrix.js';
import {
  transitionsOf,
  type AcousticModel,
  type Adapted,
  type Transitions,
} from '../model/acoustic-model.js';
import type { Scorer } from '../model/emissions.js';
import { SPECIAL_STATES } from '../model/phones.js';
import { SpeakerAdapter } from './speaker-adapter.js';

/** Of speech. With less, adapting does no better than the first pass. */
const LEAST_FRAMES = 200;

/** Adapts a speaker's features to a model's adapted emissions, from a first guess at what was said. */
export class Adaptation {
  private readonly adapter: SpeakerAdapter;
  private readonly scorer: Scorer;
  private readonly transitions: Transitions;

  constructor(model: AcousticModel, { target }: Adapted) {
    this.adapter = new SpeakerAdapter(target.mixtures);
    this.scorer = model.emissions.scorer();
    this.transitions = transitionsOf(model);
  }

  /**
   * Undefined if there is too little speech, which the unadapted emissions then recognise better.
   * @param listen Gives the phones that a first pass hears in a piece.
   */
  adapt(
    pieces: readonly Matrix[],
    listen: (piece: Matrix) => readonly PlacedPhone[],
  ): Matrix[] | undefined {
    if (pieces.reduce((sum, { rows }) => sum + rows, 0) < LEAST_FRAMES) return undefined;
    const features = asMatrix(
      concatenate(
        Float32Array,
        pieces.map(({ values }) => values),
      ),
      pieces[0].columns,
    );
    const offsets = [0];
    const builder = new PhoneSpansBuilder();
    pieces.forEach(({ rows }, piece) => {
      for (const phone of listen(pieces[piece])) builder.add(phone, offsets[piece]);
      offsets.push(offsets[piece] + rows);
    });
    const spans = builder.finish();
    this.scorer.load(features);
    const alignments = new PhoneAlignments(spans, this.scorer, this.transitions);
    const states = new Int32Array(features.rows).fill(-1);
    spans.starts.forEach((start, phone) => {
      for (let frame = start; frame < spans.ends[phone]; frame++)
        states[frame] = alignments.stateAt(phone, frame);
    });
    if (states.filter((state) => state >= SPECIAL_STATES).length < LEAST_FRAMES) return undefined;
    const adapted = this.adapter.adapt(features, states);
    return pieces.map((_, piece) => rowRange(adapted, offsets[piece], offsets[piece + 1]));
  }
}
