import type { Vocabulary } from '@noisy-channel/corpus';
import { verbatimText } from '@noisy-channel/corpus/raw';
import type { Constraints } from '../search/translation.js';

const UNSEEN = 0;
const ORDINARY = 1;
const VERBATIM = 2;

/**
 * Makes numbers and placeholders come through unchanged. Phrases may still cover them, which is
 * what puts them in a sensible place, but only phrases that have the same ones on both sides.
 */
export class VerbatimRule {
  private readonly kinds: Uint8Array;

  constructor(private readonly targetVocabulary: Vocabulary) {
    this.kinds = new Uint8Array(targetVocabulary.size);
  }

  constraintsFor(tokens: readonly string[]): Required<Constraints> {
    const texts = tokens.map(verbatimText);
    const countBefore = [0];
    for (const text of texts)
      countBefore.push(countBefore[countBefore.length - 1] + Number(text !== undefined));
    return {
      extraOptions: tokens.flatMap((token, start) =>
        texts[start] === undefined ? [] : { start, end: start + 1, target: [token] },
      ),
      allows: (start, end, target) => {
        const isPlainSource = countBefore[start] === countBefore[end];
        if (!this.hasVerbatim(target)) return isPlainSource;
        const produced = Array.from(target, (id) => verbatimText(this.targetVocabulary.word(id)));
        // A number word may become digits, but no placeholder may come from nowhere.
        if (isPlainSource)
          return produced.every((text) => text === undefined || /^[\p{Nd}.,:]+$/u.test(text));
        return asSet(produced) === asSet(texts.slice(start, end));
      },
    };
  }

  private hasVerbatim(target: Int32Array): boolean {
    const { kinds } = this;
    for (let at = 0; at < target.length; at++) {
      const id = target[at];
      if (kinds[id] === UNSEEN) {
        kinds[id] =
          verbatimText(this.targetVocabulary.word(id)) === undefined ? ORDINARY : VERBATIM;
      }
      if (kinds[id] === VERBATIM) return true;
    }
    return false;
  }
}

function asSet(texts: readonly (string | undefined)[]): string {
  return texts
    .filter((text) => text !== undefined)
    .sort()
    .join('\n');
}
