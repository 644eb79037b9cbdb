import { Random } from '@noisy-channel/core';

export const WORDS = {
  DET: ['the', 'a'],
  ADJ: ['red', 'old', 'small'],
  NOUN: ['cat', 'dog', 'bird', 'man', 'house', 'tree'],
  VERB: ['sees', 'likes', 'finds'],
  ADP: ['in', 'near'],
};

export interface ToyWord {
  form: string;
  tag: string;
  relation: string;
  category: string;
  head?: ToyWord;
}

/** Sentences such as "the old cat sees a dog near the tree .", with some words that never recur. */
export function toySentences(count: number, seed = 1): ToyWord[][] {
  const random = new Random(seed);
  const coin = (ending: string) =>
    Array.from({ length: 5 }, () => String.fromCharCode(97 + random.below(26))).join('') + ending;
  const word = (tag: keyof typeof WORDS, relation: string, category: string, head?: ToyWord) => {
    const ending = { NOUN: 'tion', VERB: 'izes' }[tag as string];
    const isNew = ending !== undefined && random.next() < 0.2;
    const form = isNew ? coin(ending) : WORDS[tag][random.below(WORDS[tag].length)];
    return { form, tag, relation, category, head };
  };
  const phrase = (relation: string, head: ToyWord) => {
    const noun = word('NOUN', relation, 'N', head);
    return [
      ...(relation === 'obl' ? [word('ADP', 'case', '((S\\NP)\\(S\\NP))/NP', noun)] : []),
      word('DET', 'det', 'NP[nb]/N', noun),
      ...(random.next() < 0.4 ? [word('ADJ', 'amod', 'N/N', noun)] : []),
      noun,
    ];
  };
  return Array.from({ length: count }, () => {
    const verb = word('VERB', 'root', '(S[dcl]\\NP)/NP');
    return [
      ...phrase('nsubj', verb),
      verb,
      ...phrase('obj', verb),
      ...(random.next() < 0.4 ? phrase('obl', verb) : []),
      { form: '.', tag: 'PUNCT', relation: 'punct', category: '.', head: verb },
    ];
  });
}

export function toLine(sentence: ToyWord[]): string {
  return sentence.map(({ form }) => form).join(' ');
}

export function toConllu(sentences: ToyWord[][]): string[] {
  return sentences.flatMap((words) => [
    ...words.map(({ form, tag, relation, category, head }, at) => {
      const headId = head ? words.indexOf(head) + 1 : 0;
      return [at + 1, form, '_', tag, '_', '_', headId, relation, '_', `Cat=${category}`].join(
        '\t',
      );
    }),
    '',
  ]);
}
