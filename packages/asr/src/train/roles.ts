/**
 * What some speech is for, besides the final training. A *trial* of the recipe is judged on
 * *held-out* speakers. A *copy* is slower or faster, and stands in for speakers that there are not.
 */
export const ROLES = ['trial', 'held-out', 'rest', 'copy'] as const;
export type Role = (typeof ROLES)[number];

const LEAST_SPEAKERS = 3;
const ONE_HELD_OUT_IN = 7;
/** These bound the cost of the trial, whatever the size of the corpus. */
const MOST_HELD_OUT_FRAMES = 45_000;
const MOST_TRIAL_FRAMES = 400_000;

/** Up to a few minutes of one speaker. */
interface Batch {
  speaker: number;
  frames: number;
}

/** Evenly spread batches with about `most` frames in all. */
function thin<B extends Batch>(batches: readonly B[], most: number): Set<B> {
  const share = most / batches.reduce((sum, { frames }) => sum + frames, 0);
  return new Set(batches.filter((_, at) => Math.ceil((at + 1) * share) > Math.ceil(at * share)));
}

/** With too few speakers, their batches count as speakers. With too few of those, nothing is held out. */
export function assignRoles(batches: readonly Batch[]): Role[] {
  const hasSpeakers = new Set(batches.map(({ speaker }) => speaker)).size >= LEAST_SPEAKERS;
  const own = batches.map(({ speaker, frames }, at) => ({
    speaker: hasSpeakers ? speaker : at,
    frames,
  }));
  if (own.length < LEAST_SPEAKERS) return own.map(() => 'trial');
  const speakers = [...new Set(own.map(({ speaker }) => speaker))];
  const chosen = new Set(speakers.filter((_, at) => at % ONE_HELD_OUT_IN === 1));
  const heldOut = thin(
    own.filter(({ speaker }) => chosen.has(speaker)),
    MOST_HELD_OUT_FRAMES,
  );
  const trial = thin(
    own.filter(({ speaker }) => !chosen.has(speaker)),
    MOST_TRIAL_FRAMES,
  );
  return own.map((batch) =>
    trial.has(batch) ? 'trial' : heldOut.has(batch) ? 'held-out' : 'rest',
  );
}
