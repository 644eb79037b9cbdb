/** Every model's first two phones, which have no context. */
export const SILENCE = 0;
/** Stands for a whole word that the lexicon lacks. */
export const ANY_WORD = 1;
export const SPECIAL_PHONES: readonly string[] = ['<sil>', '<any>'];

export const STATES_PER_PHONE = 3;
/** The first tied states are those of the special phones. */
export const SPECIAL_STATES: number = STATES_PER_PHONE * SPECIAL_PHONES.length;

/** A phone's place in its word is the sum of these; with neither, it is inside. */
export const FIRST_IN_WORD = 1;
export const LAST_IN_WORD = 2;
export const PLACES = 4;

const PHONE_BITS = 9;
export const MAX_PHONES: number = 2 ** PHONE_BITS;

/** Packs a phone with its neighbours and its place into 29 bits. */
export function triphone(left: number, phone: number, right: number, place: number): number {
  if (phone <= ANY_WORD) return phone << (2 * PHONE_BITS + 2);
  return (((((phone << PHONE_BITS) | left) << PHONE_BITS) | right) << 2) | place;
}

export function phoneOf(triphone: number): number {
  return triphone >> (2 * PHONE_BITS + 2);
}

/** What a decision tree can ask about. */
export const LEFT = 1;
export const RIGHT = 2;
export const PLACE = 3;

export function contextOf(triphone: number, subject: number): number {
  if (subject === PLACE) return triphone & 3;
  return (triphone >> (subject === LEFT ? PHONE_BITS + 2 : 2)) & (MAX_PHONES - 1);
}

/** One state of a triphone, before tying: what an alignment holds for each frame. */
export function untiedState(triphone: number, position: number): number {
  return (triphone << 2) | position;
}

export function triphoneOf(untiedState: number): number {
  return untiedState >> 2;
}

export function positionOf(untiedState: number): number {
  return untiedState & 3;
}
