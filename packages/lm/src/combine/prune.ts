import { checkOption } from '../check-option.js';
import type { LanguageModel } from '../model/language-model.js';
import { toModel } from '../model/pack.js';
import { unpack } from '../model/unpack.js';
import { asTables } from '../tables/outline.js';
import { isPresent, type ModelLevel, type WholeTables } from '../tables/section.js';
import { allScores, contextsOfEntries } from '../tables/whole-tables.js';
import { BEGIN, END } from '../words.js';
import { fromLog, massLeft, normalise, predictedUnigrams } from './normalise.js';

/**
 * Entropy pruning (Stolcke 1998): drops each n-gram whose loss alone would raise the model's
 * perplexity on its own distribution by less than the fraction `threshold`.
 */
export function pruneLanguageModel(model: LanguageModel, threshold: number): LanguageModel {
  checkThreshold(threshold);
  return toModel(asTables(pruneTables(unpack(model), threshold)));
}

export function checkThreshold(threshold: number): void {
  checkOption(
    threshold > 0 && threshold < 1,
    'the pruning threshold must lie between 0 and 1, as 1e-8 does.',
  );
}

function pruneTables(tables: WholeTables, threshold: number): WholeTables {
  const { levels, unigrams } = tables;
  const scores = allScores({ ...tables, unigrams: predictedUnigrams(tables) });
  const contexts = levels
    .slice(0, -1)
    .map(({ words }) => contextsOfEntries(words, unigrams.length));
  const histories = historyScores(tables, scores, contexts);
  // An n-gram stays while it is a context with n-grams, or the end of a longer such context.
  let needed = new Uint8Array(0);
  for (let depth = levels.length - 1; depth >= 0; depth--) {
    const level = levels[depth];
    const [above, asContexts] = [needed, contexts.at(depth)];
    const isNeeded = (entry: number): boolean =>
      asContexts !== undefined && above[asContexts[entry]] === 1;
    needed = new Uint8Array(level.backoffs.length);
    levels.at(depth + 1)?.parents.forEach((parent, child) => (needed[parent] |= above[child]));
    for (let context = 0; context < needed.length; context++) {
      const leastLoss = Math.log10(1 + threshold) / fromLog(histories[depth][context]);
      if (pruneContext(level, context, scores[depth], leastLoss, isNeeded)) needed[context] = 1;
    }
  }
  return normalise(tables);
}

/** The log10 probability of each context, with `<s>` taken to be as likely as `</s>`. */
function historyScores(
  { levels, unigrams, vocabulary }: WholeTables,
  scores: Float32Array[],
  contexts: Int32Array[],
): Float32Array[] {
  const histories = [unigrams.with(vocabulary.idOf(BEGIN), unigrams[vocabulary.idOf(END)])];
  contexts.forEach((asContexts, depth) => {
    const { starts } = levels[depth];
    const longer = new Float32Array(asContexts.length);
    histories[depth].forEach((history, context) => {
      for (let entry = starts[context]; entry < starts[context + 1]; entry++) {
        longer[asContexts[entry]] = history + scores[depth + 1][entry];
      }
    });
    histories.push(longer);
  });
  return histories;
}

/** Returns whether the context keeps any n-gram. */
function pruneContext(
  level: ModelLevel,
  context: number,
  below: Float32Array,
  leastLoss: number,
  isNeeded: (entry: number) => boolean,
): boolean {
  const { starts, lower, logProbabilities, backoffs } = level;
  const { here, shorter } = massLeft(level, context, below);
  let keepsAny = false;
  for (let entry = starts[context]; entry < starts[context + 1]; entry++) {
    const own = logProbabilities[entry];
    if (!isPresent(own)) continue;
    const [probability, backedOff] = [fromLog(own), below[lower[entry]]];
    const backoff = Math.log10((here + probability) / (shorter + fromLog(backedOff)));
    const loss = probability * (own - backedOff - backoff) + here * (backoffs[context] - backoff);
    if (loss < leastLoss && !isNeeded(entry)) logProbabilities[entry] = NaN;
    else keepsAny = true;
  }
  return keepsAny;
}
