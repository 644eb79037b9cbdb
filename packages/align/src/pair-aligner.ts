import { concatenate, NoisyError } from '@noisy-channel/core';
import { NO_WORD, toSentences, Vocabulary } from '@noisy-channel/corpus';
import type { Aligner, Language } from './aligner.js';
import { extendAligner } from './extend.js';
import { MAX_SENTENCE_LENGTH, type TextShard } from './inference/grid.js';
import { infer, startInference } from './inference/infer.js';
import { scorePairs, scoringStage } from './jobs/scoring-job.js';
import { chooseLinks } from './links/choose-links.js';
import { linksOfPair, type Link } from './links/links.js';
import { estimateTables, factorsOf, type LevelTable } from './model/lexical-model.js';
import { FERTILITIES } from './model/model3-tables.js';
import { estimate, type Parameters } from './model/parameters.js';
import { lastStage } from './model/recipes.js';
import { describeWords, stemsOf, type WordForms } from './model/word-forms.js';
import { both, other, SOURCE, TARGET, type Both, type Side } from './sides.js';

/** No token has a line feed in it, so this word has no counts at any level but the last. */
const UNSEEN = '\n';

/** Aligns one pair at a time, as `applyAligner` would, in a time that the model's size hardly affects. */
export class PairAligner {
  private readonly languages: Both<Language>;
  private readonly model: Parameters;
  private readonly tables: LevelTable[];
  /** For each stem length, the group of each stem. */
  private readonly stems: Both<Map<string, number>[]>;

  constructor(aligner: Aligner) {
    if (aligner.languages.some(({ contexts }) => contexts.tags.length > 0)) {
      throw new NoisyError(
        'bad-model',
        'this aligner needs tags with its text. Train one without syntax.',
      );
    }
    const { languages, setting, counts } = extendAligner(
      aligner,
      both(() => ({ vocabulary: new Vocabulary([UNSEEN]) })),
    );
    this.languages = languages;
    this.tables = estimateTables(counts.links, setting);
    this.model = estimate(setting, counts, this.tables);
    this.stems = both((side) =>
      stemsOf(languages[side].vocabulary, aligner.recipe).map((stems, index) => {
        const { groupOf } = setting.forms[side].levels[index + 1];
        return new Map(stems.map((stem, word) => [stem, groupOf[word]]));
      }),
    );
  }

  align(source: readonly string[], target: readonly string[]): { links: Link[]; score: number } {
    if (Math.max(source.length, target.length) > MAX_SENTENCE_LENGTH) {
      throw new NoisyError(
        'limit',
        `a sentence has more than ${MAX_SENTENCE_LENGTH} tokens. Split the pair.`,
      );
    }
    const words = both(() => new Vocabulary());
    const shard: TextShard = {
      firstPair: 0,
      source: toSentences([source.map((word) => words[SOURCE].add(word))]),
      target: toSentences([target.map((word) => words[TARGET].add(word))]),
      syntax: [undefined, undefined],
    };
    const model = this.restrictTo(words);
    const { recipe } = model;
    let inference = infer(startInference(shard, model), scoringStage(recipe));
    const [score] = scorePairs(inference, words[SOURCE].idsIn(words[TARGET]));
    if (lastStage(recipe) !== scoringStage(recipe))
      inference = infer(startInference(shard, model), lastStage(recipe));
    return { links: linksOfPair(chooseLinks(inference, recipe), 0), score };
  }

  /** The same model with only some words, numbered as they are given. Its tables are shared. */
  private restrictTo(words: Both<Vocabulary>): Parameters {
    const { model, languages } = this;
    const ids = both((side) => {
      const { vocabulary } = languages[side];
      return words[side].idsIn(vocabulary).map((id) => (id === NO_WORD ? vocabulary.size - 1 : id));
    });
    const forms = both((side) => this.describe(side, words[side], ids[side]));
    return {
      ...model,
      forms,
      wordIds: both((side) => ids[side].map((_, word) => word)),
      contexts: both((side) => {
        const contexts = model.contexts[side];
        return { ...contexts, groupOf: ids[side].map((id) => contexts.groupOf[id]) };
      }),
      lexical: {
        weights: model.lexical.weights,
        factors: both((side) => factorsOf(forms[side], side, this.tables, model.recipe)),
        nullOdds: both((side) => pickRows(model.lexical.nullOdds[side], 1, ids[side])),
      },
      company: both((side) => pickRows(model.company[side], 1, ids[side])),
      leaning: both((side) => pickRows(model.leaning[side], 1, ids[side])),
      model3: both((side) => {
        const tables = model.model3[side];
        return { ...tables, growth: pickRows(tables.growth, FERTILITIES, ids[other(side)]) };
      }),
    };
  }

  private describe(side: Side, vocabulary: Vocabulary, ids: Int32Array): WordForms {
    const { recipe, forms } = this.model;
    const frequency = Float64Array.from(ids, (id) => forms[side].frequency[id]);
    const own = describeWords({ vocabulary, frequency }, recipe);
    const stemGroups = stemsOf(vocabulary, recipe).map((stems, index) => {
      const groups = this.stems[side][index];
      return Int32Array.from(stems, (stem) => groups.get(stem) ?? groups.get(UNSEEN) ?? 0);
    });
    const groups = [ids, ...stemGroups, own.levels[own.levels.length - 1].groupOf];
    const levels = forms[side].levels.map((level, index) => ({ ...level, groupOf: groups[index] }));
    return { ...forms[side], frequency, spellings: own.spellings, levels };
  }
}

function pickRows(values: Float32Array, width: number, rows: Int32Array): Float32Array {
  return concatenate(
    Float32Array,
    Array.from(rows, (row) => values.subarray(width * row, width * (row + 1))),
  );
}
