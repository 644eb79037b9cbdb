/** Scratch space that the tasks of a thread share until it is collected. Fresh pages are dear. */
export class Recycled<T extends object> {
  private last: WeakRef<T> | undefined;

  get(fits: (space: T) => boolean, create: () => T): T {
    const last = this.last?.deref();
    if (last && fits(last)) return last;
    const space = create();
    this.last = new WeakRef(space);
    return space;
  }
}
