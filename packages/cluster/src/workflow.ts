import {
  ActivityFailure,
  ApplicationFailure,
  condition,
  continueAsNew,
  defineSignal,
  proxyActivities,
  setHandler,
} from '@temporalio/workflow';
import { NOT_OFFERED, OFFER, type Activities, type Range } from './contract.js';

/** Temporal allows 2,000 pending activities, and a short history replays quickly. */
const BATCHES_PER_RUN = 1000;

const activities = proxyActivities<Activities>({
  startToCloseTimeout: '7 days',
  heartbeatTimeout: '10 seconds',
  // Nodes may be lost any number of times. What must not be retried says so itself.
  retry: { initialInterval: '100 milliseconds', maximumInterval: '5 seconds' },
});

/** Has every batch of a round mapped. It is the same for every job, and knows none of them. */
export async function mapRound(round: string, ranges: Range[]): Promise<void> {
  let offers = 0;
  setHandler(defineSignal(OFFER), () => {
    offers++;
  });

  async function map(range: Range): Promise<void> {
    for (;;) {
      const offersBefore = offers;
      try {
        await activities.mapBatch({ round, range });
        return;
      } catch (error) {
        if (!isNotOffered(error)) throw error;
        await condition(() => offers > offersBefore);
      }
    }
  }

  await Promise.all(ranges.slice(0, BATCHES_PER_RUN).map(map));
  if (ranges.length > BATCHES_PER_RUN) {
    await continueAsNew<typeof mapRound>(round, ranges.slice(BATCHES_PER_RUN));
  }
}

function isNotOffered(error: unknown): boolean {
  const cause = error instanceof ActivityFailure ? error.cause : undefined;
  return cause instanceof ApplicationFailure && cause.type === NOT_OFFERED;
}
