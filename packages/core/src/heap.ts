import { withRoom } from './typed-arrays.js';

/** A binary heap of integer items that gives back the highest priority first. */
export class MaxHeap {
  size: number = 0;
  private priorities: Float64Array = new Float64Array(16);
  private items: Int32Array = new Int32Array(16);

  /** Meaningful only while the heap is not empty, like `pop`. */
  get topPriority(): number {
    return this.priorities[0];
  }

  clear(): void {
    this.size = 0;
  }

  push(item: number, priority: number): void {
    if (this.size === this.items.length) this.grow();
    const { priorities, items } = this;
    let hole = this.size++;
    while (hole > 0) {
      const parent = (hole - 1) >> 1;
      if (priorities[parent] >= priority) break;
      priorities[hole] = priorities[parent];
      items[hole] = items[parent];
      hole = parent;
    }
    priorities[hole] = priority;
    items[hole] = item;
  }

  pop(): number {
    const { priorities, items } = this;
    const top = items[0];
    const last = --this.size;
    const priority = priorities[last];
    let hole = 0;
    for (let child = 1; child < last; child = 2 * hole + 1) {
      if (priorities[child + 1] > priorities[child]) child++;
      if (priorities[child] <= priority) break;
      priorities[hole] = priorities[child];
      items[hole] = items[child];
      hole = child;
    }
    priorities[hole] = priority;
    items[hole] = items[last];
    return top;
  }

  private grow(): void {
    this.priorities = withRoom(this.priorities, this.size + 1);
    this.items = withRoom(this.items, this.size + 1);
  }
}
