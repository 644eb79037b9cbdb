import { IntList, lineError, NoisyError } from '@noisy-channel/core';
import {
  ConlluParser,
  looksLikeConllu,
  readLineBatches,
  ROOT,
  splitTokens,
  toSource,
  type ConlluWord,
  type Corpus,
  type TextInput,
} from '@noisy-channel/corpus';

/** For each token of a shard's side. */
export interface ShardSyntax {
  /** Its tag's place among the model's tags. */
  tags: Int32Array;
  /** Its head's position in the sentence, or ROOT. */
  heads?: Int32Array;
}

/** The tags, and perhaps the trees, of one side of a corpus. Empty sentences take no part. */
export class Syntax {
  parsed: boolean = false;
  private readonly tagIds: Map<string, number> = new Map();
  private readonly tags: IntList = new IntList();
  private readonly heads: IntList = new IntList();
  private readonly lengths: IntList = new IntList();
  private readonly lines: IntList = new IntList();

  private constructor(readonly name: string) {}

  /** Reads CoNLL-U, or lines with one tag for each token. */
  static async read(input: TextInput): Promise<Syntax> {
    const syntax = new Syntax(toSource(input).name);
    const parser = new ConlluParser(syntax.name);
    let conllu: boolean | undefined;
    let line = 0;
    for await (const lines of readLineBatches(input)) {
      conllu ??= looksLikeConllu(syntax.name, lines);
      if (conllu) syntax.addTrees(parser.parse(lines));
      else for (const text of lines) syntax.add(splitTokens(text), [], ++line);
    }
    syntax.addTrees(parser.finish());
    return syntax;
  }

  commonestTags(most: number): string[] {
    const counts = new Float64Array(this.tagIds.size);
    for (let token = 0; token < this.tags.length; token++) counts[this.tags.values[token]]++;
    return [...this.tagIds]
      .sort(([, first], [, second]) => counts[second] - counts[first])
      .slice(0, most)
      .map(([tag]) => tag);
  }

  /** Refuses a corpus whose sentences are not the ones that were tagged. */
  checkAgainst(corpus: Corpus): void {
    let sentence = 0;
    corpus.lengths.forEach((length, index) => {
      if (length === 0) return;
      const place = `line ${index + 1} of ${corpus.name}`;
      if (sentence === this.lengths.length) {
        throw new NoisyError(
          'bad-input',
          `${this.name} ends before ${place}. Tag all of the text.`,
        );
      }
      const words = this.lengths.values[sentence];
      if (words !== length) {
        const problem = `${words} words, but ${place} has ${length}. Tag the text as it is tokenised.`;
        throw lineError(this.name, this.lines.values[sentence], problem);
      }
      sentence++;
    });
    if (sentence === this.lengths.length) return;
    const problem = `one sentence more than ${corpus.name} has. Tag the same text.`;
    throw lineError(this.name, this.lines.values[sentence], problem);
  }

  /** Gives stretches of tokens in terms of a model's tags, with heads if it uses them. */
  slicer(
    known: readonly string[],
    withHeads: boolean,
  ): (start: number, end: number) => ShardSyntax {
    const places = Int32Array.from(this.tagIds.keys(), (tag) =>
      known.includes(tag) ? known.indexOf(tag) : known.length,
    );
    return (start, end) => ({
      tags: this.tags.values.slice(start, end).map((tag) => places[tag]),
      heads: withHeads ? this.heads.values.slice(start, end) : undefined,
    });
  }

  private addTrees(sentences: readonly ConlluWord[][]): void {
    for (const words of sentences) {
      this.parsed ||= words[0].head !== undefined;
      const tags = words.map(({ upos, xpos }) => (upos === '_' ? xpos : upos));
      this.add(
        tags,
        words.map(({ head }) => head),
        words[0].line,
      );
    }
  }

  private add(tags: readonly string[], heads: readonly (number | undefined)[], line: number): void {
    if (tags.length === 0) return;
    this.lengths.push(tags.length);
    this.lines.push(line);
    tags.forEach((given, position) => {
      const tag = given.toUpperCase();
      const id = this.tagIds.get(tag) ?? this.tagIds.size;
      this.tagIds.set(tag, id);
      this.tags.push(id);
      this.heads.push(heads[position] ?? ROOT);
    });
  }
}
