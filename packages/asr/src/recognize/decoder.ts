import { share } from '@noisy-channel/core';
import { prune, toOpenFst, type Derivation } from '@noisy-channel/decode';
import type { ModelPart } from '@noisy-channel/schema';
import { Adaptation } from '../adapt/adaptation.js';
import { measureMoments, type Moments } from '../features/moments.js';
import { hasSpeech } from '../features/silence.js';
import { Pronouncer } from '../lexicon/pronouncer.js';
import { weighByUsage } from '../lexicon/usage.js';
import type { Matrix } from '../math/matrix.js';
import type { OnWarning } from '../messages.js';
import { speechModelFromPart, speechModelToPart, type SpeechModel } from '../model/speech-model.js';
import { buildNetwork } from '../search/build-network.js';
import { listEntries } from '../search/entries.js';
import { LookAhead } from '../search/look-ahead.js';
import type { Network } from '../search/network.js';
import type { SearchSettings } from '../search/options.js';
import { Searcher, type Found } from '../search/searcher.js';
import type { Piece } from './pieces.js';
import { NOTHING_HEARD, type Alternative, type Recognition } from './recognition.js';
import { WordTimes } from './word-times.js';

/** A model that is ready for search. It is plain data in shared memory: post it to any thread. */
export interface RecognizerData extends ModelPart {
  network: Network;
}

/** Builds the search network, and warns of words that cannot be recognised. */
export function prepareRecognizer(
  model: Omit<SpeechModel, 'provenance'>,
  onWarning?: OnWarning,
): RecognizerData {
  const { acoustics, languageModel } = model;
  const lexicon = weighByUsage(model.lexicon, model.usage);
  const entries = listEntries(languageModel, new Pronouncer(lexicon, acoustics.phones), onWarning);
  const network = buildNetwork(entries, acoustics.tree, acoustics.phones.length, languageModel);
  return share({ ...speechModelToPart(model), network });
}

const STOPPED: Recognition = { ...NOTHING_HEARD, optimal: false };

/** Common words' tables are dear to make. These 200 MB hold them, and those of most rare words. */
const LOOK_AHEAD_CELLS = 3 * 2 ** 24;

/** Among this many words, a narrow search still finds some that sound right. Among few, it errs. */
const LARGE_VOCABULARY = 20_000;

/** Adapting needs most phones right, not the words. Below 100 nats, too many of them go wrong. */
function adaptationBeam(beam: number, words: number): number {
  return words < LARGE_VOCABULARY ? beam : Math.min(beam, Math.max(100, 0.7 * beam));
}

/** Turns batches of cepstra into words. */
export class Decoder {
  readonly model: SpeechModel;
  readonly network: Network;
  private readonly searcher: Searcher;
  private readonly secondPass: { adaptation: Adaptation; searcher: Searcher } | undefined;

  constructor(data: RecognizerData) {
    const { network } = data;
    this.model = speechModelFromPart(data);
    this.network = network;
    const { acoustics, languageModel } = this.model;
    const { adapted } = acoustics;
    const lookAhead = new LookAhead(network, languageModel, LOOK_AHEAD_CELLS);
    this.searcher = new Searcher(acoustics, network, languageModel, lookAhead);
    this.secondPass = adapted && {
      adaptation: new Adaptation(acoustics, adapted),
      searcher: new Searcher(
        { ...acoustics, emissions: adapted.emissions },
        network,
        languageModel,
        lookAhead,
      ),
    };
  }

  /** One recognition for each piece. */
  decode(batch: readonly Piece[], settings: SearchSettings): Recognition[] {
    const spoken = batch.filter(({ cepstra }) => hasSpeech(cepstra));
    const moments = this.momentsOf(spoken);
    const { pipeline } = this.model.acoustics;
    const [searcher, features] = this.adapt(
      spoken.map(({ cepstra }) => pipeline.features(cepstra, moments)),
      settings,
    );
    return batch.map((piece) => {
      if (!spoken.includes(piece)) return NOTHING_HEARD;
      const found = searcher.search(features[spoken.indexOf(piece)], settings);
      return found ? this.describe(searcher, found, piece.start, settings) : STOPPED;
    });
  }

  momentsOf(pieces: readonly Piece[]): Moments {
    return measureMoments(
      pieces.map(({ cepstra }) => cepstra),
      this.model.acoustics.pipeline.frontEnd.cepstra,
    );
  }

  /** The text of one of the network's words. */
  readonly spell = (word: number): string => {
    const { vocabulary } = this.model.languageModel;
    return word < vocabulary.size
      ? vocabulary.word(word)
      : this.model.lexicon.words.word(word - vocabulary.size);
  };

  /** Fits one speaker's features to the model by a first guess at the words, where that can be done. */
  private adapt(features: Matrix[], settings: SearchSettings): [Searcher, Matrix[]] {
    const { searcher, secondPass } = this;
    const rough = {
      ...settings,
      textOnly: true,
      nbest: 1,
      lattices: false,
      search: 'beam',
      beam: adaptationBeam(settings.beam, this.model.languageModel.vocabulary.size),
    } as const;
    const adapted = secondPass?.adaptation.adapt(features, (piece) => {
      const labels = searcher.search(piece, rough)?.paths[0].labels ?? [];
      return labels.flatMap((label) => searcher.pass.history.phonesOf(label));
    });
    return secondPass && adapted ? [secondPass.searcher, adapted] : [searcher, features];
  }

  private toAlternative(
    searcher: Searcher,
    { words, labels, score }: Derivation,
    { lmWeight, wordPenalty }: SearchSettings,
  ): Omit<Alternative, 'words'> {
    const languageModel = searcher.logProbabilityOf(labels);
    const acoustic = score - lmWeight * languageModel + wordPenalty * words.length;
    return {
      text: words.map(this.spell).join(' '),
      score,
      features: { acoustic, languageModel, words: words.length },
    };
  }

  private describe(
    searcher: Searcher,
    { lattice, paths, optimal }: Found,
    firstFrame: number,
    settings: SearchSettings,
  ): Recognition {
    const { frameShift, sampleRate } = this.model.acoustics.pipeline.frontEnd;
    const seconds = (frame: number): number => ((firstFrame + frame) * frameShift) / sampleRate;
    const times = settings.textOnly
      ? undefined
      : new WordTimes(searcher.pass.history, this.network, lattice, 1 / settings.lmWeight);
    const alternatives = paths.map((path) => ({
      ...this.toAlternative(searcher, path, settings),
      words: (times?.of(path.labels) ?? []).map(({ word, start, end, confidence }) => ({
        word: this.spell(word),
        start: seconds(start),
        end: seconds(end),
        confidence,
      })),
    }));
    const labelText = (label: number): string[] => Array.from(searcher.wordsOf(label), this.spell);
    const lattices = settings.lattices
      ? [{ start: seconds(0), fst: toOpenFst(prune(lattice, settings.latticeBeam), labelText).fst }]
      : [];
    return { ...alternatives[0], alternatives, optimal, lattices };
  }
}
