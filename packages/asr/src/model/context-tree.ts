import { arrayOf, makePart, messageOf, type ModelPart } from '@noisy-channel/schema';
import { ContextTreeInfo } from '@noisy-channel/schema/asr/v1/model';
import { contextOf, phoneOf, positionOf, STATES_PER_PHONE, triphoneOf } from './phones.js';

export const LEAF = 0;

/** As ContextTreeInfo describes them. */
export interface TreeArrays {
  subjects: Uint8Array;
  questions: Int32Array;
  targets: Int32Array;
  answers: Uint8Array;
}

/** Ties the states of phones in context, seen in training or not, to the states of a model. */
export class ContextTree {
  constructor(
    readonly states: number,
    private readonly rowLength: number,
    private readonly arrays: TreeArrays,
  ) {}

  /** The tree that asks nothing. */
  static forMonophones(phones: number): ContextTree {
    const states = STATES_PER_PHONE * phones;
    return new ContextTree(states, 0, {
      subjects: new Uint8Array(states),
      questions: new Int32Array(states),
      targets: new Int32Array(states).map((_, state) => state),
      answers: new Uint8Array(0),
    });
  }

  static fromPart(part: ModelPart): ContextTree {
    const { states, rowLength } = messageOf(part, ContextTreeInfo);
    return new ContextTree(states, rowLength, {
      subjects: arrayOf(part, 'subjects', Uint8Array),
      questions: arrayOf(part, 'questions', Int32Array),
      targets: arrayOf(part, 'targets', Int32Array),
      answers: arrayOf(part, 'answers', Uint8Array),
    });
  }

  toPart(): ModelPart {
    const { states, rowLength, arrays } = this;
    return makePart(ContextTreeInfo, { states, rowLength }, { ...arrays });
  }

  stateOf(triphone: number, position: number): number {
    const { subjects, questions, targets, answers } = this.arrays;
    let node = STATES_PER_PHONE * phoneOf(triphone) + position;
    while (subjects[node] !== LEAF) {
      const row = questions[node] * this.rowLength;
      node = targets[node] + answers[row + contextOf(triphone, subjects[node])];
    }
    return targets[node];
  }

  tie(untiedState: number): number {
    return this.stateOf(triphoneOf(untiedState), positionOf(untiedState));
  }
}
