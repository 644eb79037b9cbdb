import type { Runner } from '@noisy-channel/core';
import {
  Corpus,
  countSentences,
  sentenceAt,
  shardCorpus,
  toSentences,
  Vocabulary,
  type Sentences,
} from '@noisy-channel/corpus';
import { trainLanguageModel } from '@noisy-channel/lm';
import { makePart, type ModelPart } from '@noisy-channel/schema';
import { SupertagInfo } from '@noisy-channel/schema/order/v1/order';
import { idsOfNumbers } from '../ngram/train-ngram.js';
import { ArgumentStacks, encodeSteps } from './argument-stack.js';
import { likeliest, type Description, type Treebank } from './descriptions.js';

/** A supertag's context is the last summary, the supertag before that, and the summary before. */
const ORDER = 4;
/** The most supertags that the search may choose from for one word, and how unlikely they may be. */
const CHOICES = 20;
const LEAST_SHARE = 0.002;
const MISFIT_COST = 1.5;
/** A word borrows frames from its parts of speech as if it had been seen this often with them. */
const BORROWED_COUNT = 15;

/** Each supertag followed by a summary: its part of speech with the item then on top of the stack. */
function withSummaries(text: Sentences, steps: Sentences, firstSummaries: Int32Array): Sentences {
  const stacks = new ArgumentStacks(steps);
  return toSentences(
    Array.from({ length: countSentences(text) }, (_, index) => {
      let stack = stacks.start;
      return [...sentenceAt(text, index)].flatMap((supertag) => {
        stack = stacks.apply(stack, supertag);
        return [supertag, firstSummaries[supertag] + stacks.topOf(stack)];
      });
    }),
  );
}

/** Lets a rare word take the common frames of its parts of speech, and not just those it had. */
function chooseSupertags(
  descriptions: readonly Description[],
  { supertags, text }: Treebank,
  wordCounts: Float64Array,
): Description[] {
  const frames = new Map<string, Description>();
  const totals = new Map<string, number>();
  const counts = text.wordCounts;
  supertags.forEach(({ partOfSpeech }, supertag) => {
    frames.set(
      partOfSpeech,
      (frames.get(partOfSpeech) ?? new Map<number, number>()).set(supertag, counts[supertag]),
    );
    totals.set(partOfSpeech, (totals.get(partOfSpeech) ?? 0) + counts[supertag]);
  });
  for (const [partOfSpeech, all] of frames) frames.set(partOfSpeech, likeliest(all, CHOICES));
  return descriptions.map((description, token) => {
    const lent =
      token < wordCounts.length ? BORROWED_COUNT / (BORROWED_COUNT + wordCounts[token]) : 0.5;
    const mixed: Description = new Map();
    const parts = new Map<string, number>();
    for (const [supertag, share] of description) {
      mixed.set(supertag, (1 - lent) * share);
      const { partOfSpeech } = supertags[supertag];
      parts.set(partOfSpeech, (parts.get(partOfSpeech) ?? 0) + share);
    }
    for (const [partOfSpeech, share] of parts) {
      const scale = (lent * share) / (totals.get(partOfSpeech) ?? 1);
      for (const [supertag, count] of frames.get(partOfSpeech) ?? []) {
        mixed.set(supertag, (mixed.get(supertag) ?? 0) + scale * count);
      }
    }
    const kept = [...likeliest(mixed, CHOICES)];
    return new Map(kept.filter(([, share]) => share >= kept[0][1] * LEAST_SHARE));
  });
}

export async function trainSupertagModel(
  treebank: Treebank,
  descriptions: readonly Description[],
  wordCounts: Float64Array,
  runner: Runner,
): Promise<ModelPart> {
  const { supertags, text } = treebank;
  const { steps, items } = encodeSteps(supertags);
  const parts = new Vocabulary();
  const firstSummaries = Int32Array.from(
    supertags,
    ({ partOfSpeech }) => supertags.length + parts.add(partOfSpeech) * (items + 1),
  );
  const symbols = supertags.length + parts.size * (items + 1);
  const names = new Vocabulary(Array.from({ length: symbols }, (_, id) => String(id)));
  const corpus = new Corpus(text.name, names, runner.store);
  for (const shard of shardCorpus(text, { least: 2 ** 18, most: 2 ** 18 })) {
    corpus.append(withSummaries(shard.load(), steps, firstSummaries));
  }
  const model = await trainLanguageModel(corpus, { order: ORDER, runner });
  corpus.release();

  const ids = idsOfNumbers(model, symbols);
  const counts = text.wordCounts;
  const chosen = chooseSupertags(descriptions, treebank, wordCounts);
  const choices = toSentences(chosen.map((description) => description.keys()));
  const choiceRatios = chosen.flatMap((description) =>
    [...description].map(([supertag, share]) => (share * text.tokenCount) / counts[supertag]),
  );
  return makePart(
    SupertagInfo,
    { names: supertags.map(({ name }) => name), misfitCost: MISFIT_COST },
    {
      choiceOffsets: choices.offsets,
      choices: choices.tokens,
      choiceRatios: Float32Array.from(choiceRatios),
      stepOffsets: steps.offsets,
      steps: steps.tokens,
      firstSummaries,
      symbolIds: ids,
    },
    { model: model.toPart() },
  );
}
