import { concatenate, NoisyError, Runner, type Stored } from '@noisy-channel/core';
import { NO_WORD, type AlignedShard, type ParallelCorpus } from '@noisy-channel/corpus';
import { DIRECTIONS, GENERATED, type Aligner, type Direction } from './aligner.js';
import type { Start } from './extend.js';
import type { Dictionary } from './input/dictionary.js';
import { SYMMETRIZATIONS, type LinkChoice } from './links/choose-links.js';
import { findContexts } from './model/contexts.js';
import {
  lastStage,
  MODEL_NAMES,
  RECIPES,
  repeat,
  type ModelName,
  type Recipe,
} from './model/recipes.js';
import { Session, type TextOptions } from './session.js';
import { both, SOURCE, TARGET } from './sides.js';

export interface ApplyOptions extends TextOptions, Partial<LinkChoice> {
  /** Whether to go on training on the new text, with the aligner's counts as a prior. */
  adapt?: boolean;
  /** Known translations, as a prior. */
  dictionary?: Dictionary;
}

export interface AlignerOptions extends Omit<ApplyOptions, 'adapt'> {
  /** `joint` by default. */
  model?: ModelName;
  /** By default both, trained to agree. */
  direction?: Direction;
  /** How many passes the model's last stage makes. */
  iterations?: number;
}

export interface Alignment {
  aligner: Aligner;
  /** In corpus order, with link confidences. They are the caller's to release. */
  shards: Stored<AlignedShard>[];
  /** Before each pass of training, up to a constant. */
  logLikelihoods: number[];
}

export const MAX_ITERATIONS = 1000;
const ADAPTING_PASSES = 2;

/** Learns an aligner from a corpus, and aligns that corpus. */
export async function trainAligner(
  corpus: ParallelCorpus,
  options: AlignerOptions = {},
): Promise<Alignment> {
  const { session, recipe, logLikelihoods } = await train(corpus, options);
  return { aligner: session.toAligner(), shards: await session.link(recipe), logLikelihoods };
}

/** {@link trainAligner} without the links. */
export async function learnAligner(
  corpus: ParallelCorpus,
  options: AlignerOptions,
): Promise<Aligner> {
  return (await train(corpus, options)).session.toAligner();
}

async function train(
  corpus: ParallelCorpus,
  options: AlignerOptions,
): Promise<{ session: Session; recipe: Recipe; logLikelihoods: number[] }> {
  const { model = 'joint', iterations } = options;
  checkChoice('model', model, MODEL_NAMES);
  const recipe = withIterations(
    { ...RECIPES[model], ...linkChoice(RECIPES[model], options) },
    iterations,
  );
  const session = new Session(await startAligner(corpus, recipe, options), corpus, options, true);
  warnOfUnusedDictionary(corpus, options);
  const logLikelihoods = await session.train(recipe.stages, recipe.softPasses);
  return { session, recipe, logLikelihoods };
}

/** Aligns new text. Unless it adapts, a pair's links do not depend on the other pairs. */
export async function applyAligner(
  aligner: Aligner,
  corpus: ParallelCorpus,
  options: ApplyOptions = {},
): Promise<Alignment> {
  const { adapt = false } = options;
  const choice = linkChoice(aligner.recipe, options);
  const session = new Session(aligner, corpus, options, adapt);
  warnOfUnusedDictionary(corpus, options);
  const stages = repeat(lastStage(aligner.recipe), ADAPTING_PASSES);
  const logLikelihoods = adapt ? await session.train(stages, 0) : [];
  const shards = await session.link(choice);
  return { aligner: adapt ? session.toAligner() : aligner, shards, logLikelihoods };
}

/** One score for each pair, in nats a token: higher is better, and unrelated pairs are below 0. */
export async function scorePairs(
  aligner: Aligner,
  corpus: ParallelCorpus,
  options: TextOptions = {},
): Promise<Float64Array> {
  return concatenate(Float64Array, await new Session(aligner, corpus, options, false).score());
}

/** An aligner that knows the corpus's words and their contexts, but has counted nothing. */
export async function startAligner(
  { source, target }: ParallelCorpus,
  recipe: Recipe,
  { model = 'joint', direction = 'both', runner = new Runner(), ...options }: AlignerOptions,
): Promise<Start> {
  checkChoice('direction', direction, DIRECTIONS);
  const [texts, syntax] = [
    [source, target],
    [options.sourceSyntax, options.targetSyntax],
  ] as const;
  if (model === 'cooccurrence' && syntax.some(Boolean)) {
    throw new NoisyError('bad-option', 'the cooccurrence model takes no syntax. Choose another.');
  }
  for (const { name, tokenCount } of texts) {
    if (tokenCount === 0) throw new NoisyError('bad-input', `${name} has no words to align.`);
  }
  const contexts = await Promise.all(
    both((side) => findContexts(texts[side], syntax[side], recipe, runner)),
  );
  const languages = both((side) => {
    const { vocabulary } = texts[side];
    return { vocabulary, frequency: new Float64Array(vocabulary.size), contexts: contexts[side] };
  });
  return { model, recipe, generated: GENERATED[direction], languages };
}

function withIterations(recipe: Recipe, iterations: number | undefined): Recipe {
  if (iterations === undefined) return recipe;
  if (!Number.isInteger(iterations) || iterations < 1 || iterations > MAX_ITERATIONS) {
    throw new NoisyError(
      'bad-option',
      `iterations must be a whole number from 1 to ${MAX_ITERATIONS}.`,
    );
  }
  const last = lastStage(recipe);
  const earlier = recipe.stages.filter((stage) => stage !== last);
  return { ...recipe, stages: [...earlier, ...repeat(last, iterations)] };
}

/** A threshold alone asks for posterior symmetrisation. */
function linkChoice(usual: LinkChoice, asked: Partial<LinkChoice>): LinkChoice {
  const implied = asked.threshold === undefined ? usual.symmetrization : 'posterior';
  const { symmetrization = implied, threshold = usual.threshold } = asked;
  checkChoice('symmetrisation', symmetrization, SYMMETRIZATIONS);
  if (!(threshold > 0 && threshold <= 1)) {
    throw new NoisyError('bad-option', 'the threshold must be above 0 and at most 1.');
  }
  if (asked.threshold !== undefined && symmetrization !== 'posterior') {
    throw new NoisyError(
      'bad-option',
      `${symmetrization} takes no threshold. Leave out one of them.`,
    );
  }
  return { symmetrization, threshold };
}

function checkChoice(what: string, value: string, choices: readonly string[]): void {
  if (choices.includes(value)) return;
  throw new NoisyError(
    'bad-option',
    `there is no ${what} "${value}". Choose from ${choices.join(', ')}.`,
  );
}

function warnOfUnusedDictionary(
  { source, target }: ParallelCorpus,
  { dictionary, onWarning }: ApplyOptions,
): void {
  const used = dictionary?.some(
    (entry) =>
      source.vocabulary.idOf(entry[SOURCE][0]) !== NO_WORD &&
      target.vocabulary.idOf(entry[TARGET][0]) !== NO_WORD,
  );
  if (used !== false) return;
  onWarning?.(
    'no entry of the dictionary is in the text. Check its letter case, and that the source comes first.',
  );
}
