import { ContextStream } from '../features/context.js';
import { hasSpeech } from '../features/silence.js';
import { rowRange } from '../math/matrix.js';
import { SILENCE_ENTRY } from '../search/entries.js';
import { FirstPass } from '../search/first-pass.js';
import type { SearchSettings } from '../search/options.js';
import { COARSE_CONTEXT } from '../search/searcher.js';
import type { Decoder } from './decoder.js';
import type { Piece } from './pieces.js';

/** A search that is under way in one piece. */
interface Progress {
  start: number;
  frames: number;
  features: ContextStream;
  /** How much of the speaker had been heard when it began. */
  heard: number;
}

/** First guesses at a stream's words, from one pass that keeps up with the audio. */
export class Preview {
  private readonly pass: FirstPass;
  private progress: Progress | undefined;
  private readonly texts: WeakMap<Piece, string> = new WeakMap();

  constructor(
    private readonly decoder: Decoder,
    private readonly settings: SearchSettings,
  ) {
    this.pass = new FirstPass(
      decoder.model.acoustics,
      decoder.network,
      decoder.model.languageModel,
    );
  }

  /** The words of each waiting piece, and of the open one so far. */
  textsOf(waiting: readonly Piece[], open: Piece): string[] {
    const all = [...waiting, open];
    return all.map((piece) => {
      const text = this.texts.get(piece) ?? this.follow(piece, all);
      this.texts.set(piece, text);
      return text;
    });
  }

  private follow(piece: Piece, speaker: readonly Piece[]): string {
    const { cepstra, start } = piece;
    if (!hasSpeech(cepstra)) return '';
    const heard = speaker.reduce((sum, other) => sum + other.cepstra.rows, 0);
    let { progress } = this;
    // Normalisation improves as the speaker goes on. Starting again at each doubling keeps the work linear.
    if (
      progress?.start !== start ||
      progress.frames > cepstra.rows ||
      heard >= 2 * progress.heard
    ) {
      progress = this.progress = { start, frames: 0, heard, features: this.begin(speaker) };
    }
    const features = progress.features.push(rowRange(cepstra, progress.frames, cepstra.rows));
    progress.frames = cepstra.rows;
    if (!this.pass.advance(features)) this.progress = undefined;
    const entries = this.pass.bestLabels().map((label) => this.pass.history.entryOf(label));
    const { network, spell } = this.decoder;
    return entries
      .flatMap((entry) => (entry > SILENCE_ENTRY ? spell(network.words[entry]) : []))
      .join(' ');
  }

  private begin(speaker: readonly Piece[]): ContextStream {
    const { pipeline } = this.decoder.model.acoustics;
    const moments = this.decoder.momentsOf(speaker.filter(({ cepstra }) => hasSpeech(cepstra)));
    this.pass.begin({ ...this.settings, contextLength: COARSE_CONTEXT, rivals: false });
    return new ContextStream(pipeline.frontEnd.cepstra, (cepstra) =>
      pipeline.features(cepstra, moments),
    );
  }
}
