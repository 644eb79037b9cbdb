import { IntList } from '@noisy-channel/core';
import type { LanguageModel } from '@noisy-channel/lm';
import type { ContextTree } from '../model/context-tree.js';
import { FIRST_IN_WORD, LAST_IN_WORD, SILENCE, triphone } from '../model/phones.js';
import { ENTRY_BITS, SILENCE_ENTRY, type Entry } from './entries.js';
import { HmmTable } from './hmm-table.js';
import { groupBy, listByKey, ListsBuilder, remembered } from './lists.js';
import { ENDS_UTTERANCE, ENDS_WORD, NO_HMM, SILENCE_FAN_OUT, type Network } from './network.js';
import { Slots } from './slots.js';

/** What can follow a prefix of some pronunciations, in the form of a node's lists. */
interface Onward {
  arcs: number[];
  wordEnds: number[];
}

/** Entries that agree up to and including a phone: a stretch of the builder's order. */
interface Branch {
  phone: number;
  start: number;
  end: number;
}

/** A word's last phone in its context, but for the phone after it. */
interface Ending {
  left: number;
  phone: number;
  place: number;
}

const NO_SLOT = -1;
/** The phone of the branch whose words are over. Silence is never inside a word. */
const OVER = SILENCE;
const ENTRY_MASK = 2 ** ENTRY_BITS - 1;

class NetworkBuilder {
  private readonly hmms: HmmTable;
  private readonly slots: Slots = new Slots();
  private readonly flags: IntList = new IntList();
  private readonly arcs: ListsBuilder = new ListsBuilder();
  private readonly wordEnds: ListsBuilder = new ListsBuilder();
  /** The entries, sorted a phone at a time on the way down the tree. That phone is in the high bits. */
  private readonly order: Int32Array;
  private readonly starts: Branch[];
  private readonly endings: Ending[] = [];
  private readonly fanOutsByEnding: Map<number, number> = new Map();
  private readonly fanOutsByHmms: Map<string, number> = new Map();

  constructor(
    private readonly entries: readonly Entry[],
    tree: ContextTree,
    private readonly phoneCount: number,
    private readonly lm: LanguageModel,
  ) {
    this.hmms = new HmmTable(tree);
    this.order = new Int32Array(entries.length).map((_, entry) => entry);
    this.starts = this.split(0, entries.length, 0);
    for (let phone = 0; phone < phoneCount; phone++) this.slots.add();
    for (const { lmWord, logProbability } of entries) {
      this.slots.add(lmWord < 0 ? 0 : Math.LN10 * lm.score(lm.emptyState, lmWord) + logProbability);
    }
    this.endings[SILENCE_FAN_OUT] = { left: SILENCE, phone: SILENCE, place: 0 };
  }

  build(): Network {
    const { entries, phoneCount } = this;
    const lastPhones = [...new Set(entries.map(({ phones }) => phones[phones.length - 1]))];
    const roots = new Map(
      this.starts.map((start) => [start.phone, this.addRoots(start, lastPhones)]),
    );
    const fanOuts = new ListsBuilder();
    const lastNodes = new Map<string, number>();
    for (const ending of this.endings) fanOuts.add(this.addFanOut(ending, roots, lastNodes));
    const lmWords = new Int32Array(entries.map(({ lmWord }) => lmWord));
    const numbers = lmWords.map((_, entry) => entry);
    return {
      states: this.hmms.states.toArray(),
      flags: new Uint8Array(this.flags.toArray()),
      arcs: this.arcs.build(),
      wordEnds: this.wordEnds.build(),
      fanOuts: fanOuts.build(),
      words: new Int32Array(entries.map(({ word }) => word)),
      lmWords,
      logProbabilities: new Float32Array(entries.map(({ logProbability }) => logProbability)),
      phoneCount,
      ...this.slots.build(),
      entriesOfWord: listByKey(this.lm.vocabulary.size, lmWords, numbers),
    };
  }

  /** Sorts a stretch of entries by their phones at `depth`. */
  private split(start: number, end: number, depth: number): Branch[] {
    const { order, entries } = this;
    for (let at = start; at < end; at++) {
      const entry = order[at] & ENTRY_MASK;
      const { phones } = entries[entry];
      order[at] = ((depth < phones.length ? phones[depth] : OVER) << ENTRY_BITS) | entry;
    }
    if (end - start > 1) order.subarray(start, end).sort();
    const branches: Branch[] = [];
    for (let at = start, from = start; at < end; at++) {
      const phone = order[at] >> ENTRY_BITS;
      if (at + 1 === end || order[at + 1] >> ENTRY_BITS !== phone)
        branches.push({ phone, start: from, end: (from = at + 1) });
    }
    return branches;
  }

  private addNode({ arcs, wordEnds }: Onward, flags: number = 0): number {
    this.flags.push(flags);
    this.wordEnds.add(wordEnds);
    return this.arcs.add(arcs);
  }

  private addSlot({ arcs, wordEnds }: Onward): number {
    const { slots, phoneCount } = this;
    if (arcs.length === 3 && wordEnds.length === 0) return arcs[1];
    if (arcs.length === 0 && wordEnds.length === 2) return phoneCount + wordEnds[0];
    const slot = slots.add();
    for (let at = 0; at < arcs.length; at += 3) slots.link(arcs[at + 1], slot);
    for (let at = 0; at < wordEnds.length; at += 2) slots.link(phoneCount + wordEnds[at], slot);
    return slot;
  }

  private addWordEnds({ start, end }: Branch, fanOut: number, { wordEnds }: Onward): void {
    for (let at = start; at < end; at++) wordEnds.push(this.order[at] & ENTRY_MASK, fanOut);
  }

  /** Adds the nodes from a branch's phone at `depth` on, and puts the ways to them in `onward`. */
  private addPhone(left: number, branch: Branch, depth: number, onward: Onward): void {
    const { phone } = branch;
    const hmms: number[] = [];
    const beyond: Onward[] = [];
    for (const next of this.split(branch.start, branch.end, depth + 1)) {
      if (next.phone === OVER) {
        this.addWordEnds(next, this.fanOutOf(left, phone, LAST_IN_WORD), onward);
        continue;
      }
      const hmm = this.hmms.of(left, phone, next.phone, 0);
      if (!hmms.includes(hmm)) beyond[hmms.push(hmm) - 1] = { arcs: [], wordEnds: [] };
      this.addPhone(phone, next, depth + 1, beyond[hmms.indexOf(hmm)]);
    }
    for (let at = 0; at < hmms.length; at++)
      onward.arcs.push(this.addNode(beyond[at]), this.addSlot(beyond[at]), hmms[at]);
  }

  /** Adds the words that start with a phone, and returns their root for each phone before them. */
  private addRoots({ phone, start, end }: Branch, lefts: readonly number[]): Map<number, number> {
    const branches = this.split(start, end, 1);
    const alone = branches[0].phone === OVER ? branches.shift() : undefined;
    const seconds = branches.map((branch) => {
      const onward: Onward = { arcs: [], wordEnds: [] };
      this.addPhone(phone, branch, 1, onward);
      return { right: branch.phone, ...onward };
    });
    for (const key of alone ? this.order.subarray(alone.start, alone.end) : [])
      this.slots.link(this.phoneCount + (key & ENTRY_MASK), phone);
    const [slots, firstNodes, roots] = [0, 1, 2].map(() => new Map<string, number>());
    const arcToFirst = ([hmm, tied]: [number, typeof seconds]): number[] => {
      const rights = tied.map(({ right }) => right).join();
      const onward = (): Onward => ({
        arcs: tied.flatMap(({ arcs }) => arcs),
        wordEnds: tied.flatMap(({ wordEnds }) => wordEnds),
      });
      const slot = remembered(slots, rights, () => {
        const own = this.addSlot(onward());
        this.slots.link(own, phone);
        return own;
      });
      return [remembered(firstNodes, `${hmm} ${rights}`, () => this.addNode(onward())), slot, hmm];
    };
    const addRoot = (left: number): number => {
      const byHmm = groupBy(seconds, ({ right }) =>
        this.hmms.of(left, phone, right, FIRST_IN_WORD),
      );
      const root: Onward = { arcs: [...byHmm].flatMap(arcToFirst), wordEnds: [] };
      if (phone === SILENCE) root.wordEnds.push(SILENCE_ENTRY, SILENCE_FAN_OUT);
      else if (alone)
        this.addWordEnds(alone, this.fanOutOf(left, phone, FIRST_IN_WORD + LAST_IN_WORD), root);
      const key = `${root.arcs.join()} ${root.wordEnds.join()}`;
      return remembered(roots, key, () => this.addNode(root));
    };
    return new Map(lefts.map((left) => [left, addRoot(left)]));
  }

  /** Endings that sound alike before every phone share a fan-out. */
  private fanOutOf(left: number, phone: number, place: number): number {
    return remembered(this.fanOutsByEnding, triphone(left, phone, SILENCE, place), () => {
      const hmms = this.starts.map((next) => this.hmms.of(left, phone, next.phone, place));
      const add = (): number => this.endings.push({ left, phone, place }) - 1;
      return remembered(this.fanOutsByHmms, hmms.join(), add);
    });
  }

  private addFanOut(
    { left, phone, place }: Ending,
    roots: Map<number, Map<number, number>>,
    known: Map<string, number>,
  ): number[] {
    const rights = [...roots.keys()].filter((right) => phone !== SILENCE || right !== SILENCE);
    const byHmm = groupBy(rights, (right) => this.hmms.of(left, phone, right, place));
    return [...byHmm].flatMap(([hmm, tied]) => {
      const addLast = (): number => {
        const arcs = tied.flatMap((right) => [roots.get(right)?.get(phone) ?? 0, right, NO_HMM]);
        const isFinal = phone === SILENCE || tied.includes(SILENCE);
        return this.addNode({ arcs, wordEnds: [] }, ENDS_WORD + (isFinal ? ENDS_UTTERANCE : 0));
      };
      return [remembered(known, `${hmm} ${tied.join()}`, addLast), NO_SLOT, hmm];
    });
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
