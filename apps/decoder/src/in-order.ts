import { Readable } from 'node:stream';

/**
 * Works on up to `width` items at once and yields the results in the items' order, each as soon as
 * it is ready, even while the next item has not come. A failure is thrown in its turn.
 */
export async function* inOrder<Item, Result>(
  items: AsyncIterable<Item>,
  width: number,
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  // A stream that fails drops what it has buffered, so failures travel through it as values.
  const settle = async (start: () => Promise<Result>): Promise<PromiseSettledResult<Result>> =>
    (await Promise.allSettled([start()]))[0];
  async function* starts(): AsyncGenerator<() => Promise<Result>> {
    try {
      for await (const item of items) yield () => work(item);
    } catch (error) {
      yield () => Promise.reject(error as Error);
    }
  }
  const results = Readable.from(starts(), { highWaterMark: 1 }).map(settle, { concurrency: width });
  for await (const result of results as AsyncIterable<PromiseSettledResult<Result>>) {
    if (result.status === 'rejected') throw result.reason;
    yield result.value;
  }
}
