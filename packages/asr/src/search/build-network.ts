import { FloatList, IntList, PairMap } from '@noisy-channel/core';
import type { LanguageModel } from '@noisy-channel/lm';
import type { ContextTree } from '../model/context-tree.js';
import { FIRST_IN_WORD, LAST_IN_WORD, SILENCE, triphone } from '../model/phones.js';
import { SILENCE_ENTRY, type Entry } from './entries.js';
import { groupBy, listByKey, ListsBuilder, remembered } from './lists.js';
import { ENDS_UTTERANCE, ENDS_WORD, SILENCE_FAN_OUT, type Network } from './network.js';

/** What can follow a prefix of some pronunciations. */
interface Onward {
  nodes: number[];
  /** Pairs of an entry and its fan-out. */
  wordEnds: number[];
  slots: number[];
}

/** A word's last phone in its context, but for the phone after it. */
interface Ending {
  left: number;
  phone: number;
  place: number;
}

const NO_HMM = -1;
const NO_SLOT = -1;

function join(branches: readonly Onward[]): Onward {
  if (branches.length === 1) return branches[0];
  return {
    nodes: branches.flatMap(({ nodes }) => nodes),
    wordEnds: branches.flatMap(({ wordEnds }) => wordEnds),
    slots: branches.flatMap(({ slots }) => slots),
  };
}

/** Numbers the different sequences of tied states. */
class Hmms {
  readonly states: number[][] = [];
  private readonly byTriphone: PairMap = new PairMap();
  private readonly byStates: Map<string, number> = new Map();

  constructor(private readonly tree: ContextTree) {}

  of(left: number, phone: number, right: number, place: number): number {
    const key = triphone(left, phone, right, place);
    const known = this.byTriphone.get(key, 0);
    if (known >= 0) return known;
    const states = [0, 1, 2].map((position) => this.tree.stateOf(key, position));
    return this.byTriphone.getOrAdd(
      key,
      0,
      remembered(this.byStates, states.join(), () => this.states.push(states) - 1),
    );
  }
}

/** The sets of words for which look-ahead keeps a score. */
class Slots {
  readonly unigrams: FloatList = new FloatList();
  readonly children: IntList = new IntList();
  readonly parents: IntList = new IntList();

  add(unigram: number): number {
    this.unigrams.push(unigram);
    return this.unigrams.length - 1;
  }

  link(child: number, parent: number): void {
    const { values } = this.unigrams;
    values[parent] = Math.max(values[parent], values[child]);
    this.children.push(child);
    this.parents.push(parent);
  }

  union(children: readonly number[]): number {
    if (children.length === 1) return children[0];
    const parent = this.add(-Infinity);
    for (const child of children) this.link(child, parent);
    return parent;
  }
}

class NetworkBuilder {
  private readonly hmms: Hmms;
  private readonly slots: Slots = new Slots();
  private readonly states: IntList = new IntList();
  private readonly flags: IntList = new IntList();
  private readonly nodeSlots: IntList = new IntList();
  private readonly successors: ListsBuilder = new ListsBuilder();
  private readonly wordEnds: ListsBuilder = new ListsBuilder();
  /** The entries by their first phone. */
  private readonly starts: Map<number, number[]>;
  private readonly endings: Ending[] = [];
  private readonly fanOutsByEnding: Map<number, number> = new Map();
  private readonly fanOutsByHmms: Map<string, number> = new Map();

  constructor(
    private readonly entries: readonly Entry[],
    tree: ContextTree,
    private readonly phoneCount: number,
    private readonly lm: LanguageModel,
  ) {
    this.hmms = new Hmms(tree);
    this.starts = groupBy(entries.keys(), (entry) => entries[entry].phones[0]);
    for (let phone = 0; phone < phoneCount; phone++) this.slots.add(-Infinity);
    for (const { lmWord, logProbability } of entries) {
      this.slots.add(lmWord < 0 ? 0 : Math.LN10 * lm.score(lm.emptyState, lmWord) + logProbability);
    }
    this.endings[SILENCE_FAN_OUT] = { left: SILENCE, phone: SILENCE, place: 0 };
  }

  build(): Network {
    const { entries, slots, phoneCount } = this;
    const lastPhones = [...new Set(entries.map(({ phones }) => phones[phones.length - 1]))];
    const roots = new Map(
      [...this.starts].map(([first, own]) => [first, this.addRoots(first, own, lastPhones)]),
    );
    const fanOuts = new ListsBuilder();
    const lastNodes = new Map<string, number>();
    for (const ending of this.endings) fanOuts.add(this.addFanOut(ending, roots, lastNodes));
    const lmWords = Int32Array.from(entries, ({ lmWord }) => lmWord);
    return {
      states: this.states.toArray(),
      flags: Uint8Array.from(this.flags.toArray()),
      successors: this.successors.build(),
      wordEnds: this.wordEnds.build(),
      fanOuts: fanOuts.build(),
      words: Int32Array.from(entries, ({ word }) => word),
      lmWords,
      logProbabilities: Float32Array.from(entries, ({ logProbability }) => logProbability),
      phoneCount,
      slots: this.nodeSlots.toArray(),
      slotParents: listByKey(
        slots.unigrams.length,
        slots.children.toArray(),
        slots.parents.toArray(),
      ),
      unigrams: Float32Array.from(slots.unigrams.toArray()),
      entriesOfWord: listByKey(
        this.lm.vocabulary.size,
        lmWords,
        lmWords.map((_, entry) => entry),
      ),
    };
  }

  private addNode(
    hmm: number,
    nodes: readonly number[],
    wordEnds: readonly number[],
    slot: number,
    flags: number = 0,
  ): number {
    for (let position = 0; position < 3; position++)
      this.states.push(hmm === NO_HMM ? 0 : this.hmms.states[hmm][position]);
    this.flags.push(flags);
    this.nodeSlots.push(slot);
    this.wordEnds.add(wordEnds);
    return this.successors.add(nodes);
  }

  /** For each phone at `depth` in some entries that agree before it, what follows from there. */
  private branch(entries: readonly number[], depth: number): Map<number, Onward> {
    const longer = entries.filter((entry) => this.entries[entry].phones.length > depth);
    const branches = new Map<number, Onward>();
    for (const [phone, own] of groupBy(longer, (entry) => this.entries[entry].phones[depth])) {
      branches.set(phone, this.addPhone(own, depth));
    }
    return branches;
  }

  /** Adds the nodes for the phone at `depth`, up to which the entries agree. */
  private addPhone(entries: readonly number[], depth: number): Onward {
    const { phones } = this.entries[entries[0]];
    const [left, phone] = [phones[depth - 1], phones[depth]];
    const onward: Onward = { nodes: [], wordEnds: [], slots: [] };
    for (const entry of entries) {
      if (this.entries[entry].phones.length > depth + 1) continue;
      onward.wordEnds.push(entry, this.fanOutOf({ left, phone, place: LAST_IN_WORD }));
      onward.slots.push(this.phoneCount + entry);
    }
    if (onward.slots.length === entries.length) return onward;
    const branches = this.branch(entries, depth + 1);
    for (const [hmm, tied] of groupBy(branches, ([right]) => this.hmms.of(left, phone, right, 0))) {
      const { nodes, wordEnds, slots } = join(tied.map(([, branch]) => branch));
      const slot = this.slots.union(slots);
      onward.nodes.push(this.addNode(hmm, nodes, wordEnds, slot));
      onward.slots.push(slot);
    }
    return onward;
  }

  /** Adds the words that start with a phone, and returns their root for each phone before them. */
  private addRoots(
    phone: number,
    entries: readonly number[],
    lefts: readonly number[],
  ): Map<number, number> {
    const branches = this.branch(entries, 1);
    const alone = entries.filter((entry) => this.entries[entry].phones.length === 1);
    for (const entry of alone) this.slots.link(this.phoneCount + entry, phone);
    const [slots, firstNodes, roots] = [0, 1, 2].map(() => new Map<string, number>());
    const addFirst = ([hmm, tied]: [number, [number, Onward][]]): number => {
      const rights = tied.map(([right]) => right).join();
      return remembered(firstNodes, `${hmm} ${rights}`, () => {
        const onward = join(tied.map(([, branch]) => branch));
        const slot = remembered(slots, rights, () => this.slots.union(onward.slots));
        this.slots.link(slot, phone);
        return this.addNode(hmm, onward.nodes, onward.wordEnds, slot);
      });
    };
    const addRoot = (left: number): number => {
      const nodes = [
        ...groupBy(branches, ([right]) => this.hmms.of(left, phone, right, FIRST_IN_WORD)),
      ].map(addFirst);
      const wordEnds = alone.flatMap((entry) => [
        entry,
        entry === SILENCE_ENTRY
          ? SILENCE_FAN_OUT
          : this.fanOutOf({ left, phone, place: FIRST_IN_WORD + LAST_IN_WORD }),
      ]);
      return remembered(roots, `${nodes.join()} ${wordEnds.join()}`, () =>
        this.addNode(NO_HMM, nodes, wordEnds, phone),
      );
    };
    return new Map(lefts.map((left) => [left, addRoot(left)]));
  }

  /** Endings that sound alike before every phone share a fan-out. */
  private fanOutOf(ending: Ending): number {
    const { left, phone, place } = ending;
    return remembered(this.fanOutsByEnding, triphone(left, phone, SILENCE, place), () => {
      const hmms = [...this.starts.keys()].map((right) => this.hmms.of(left, phone, right, place));
      return remembered(this.fanOutsByHmms, hmms.join(), () => this.endings.push(ending) - 1);
    });
  }

  private addFanOut(
    { left, phone, place }: Ending,
    roots: Map<number, Map<number, number>>,
    known: Map<string, number>,
  ): number[] {
    const next = [...roots].filter(([right]) => phone !== SILENCE || right !== SILENCE);
    return [...groupBy(next, ([right]) => this.hmms.of(left, phone, right, place))].map(
      ([hmm, tied]) => {
        const nodes = tied.flatMap(([, byLeft]) => byLeft.get(phone) ?? []);
        const isFinal = phone === SILENCE || tied.some(([right]) => right === SILENCE);
        const flags = ENDS_WORD + (isFinal ? ENDS_UTTERANCE : 0);
        return remembered(known, `${hmm} ${nodes.join()}`, () =>
          this.addNode(hmm, nodes, [], NO_SLOT, flags),
        );
      },
    );
  }
}

export function buildNetwork(
  entries: readonly Entry[],
  tree: ContextTree,
  phoneCount: number,
  lm: LanguageModel,
): Network {
  return new NetworkBuilder(entries, tree, phoneCount, lm).build();
}
