import { CELL } from './floats';

// The rows of cells that belong to one source word are filled together. A row is four integers:
// the address of its cells, that of its target tokens, their number, and the offset of its context's
// affinities. A token is the address of its word's record, which lexical-cells.ts lays out, and the
// offset of its context among those affinities.
const ROW: i32 = 16;
const GIVEN = 16;
const GENERATED = 32;

/** Writes both directions' translation ratios: a weighted sum over the levels of back-off. */
export function fillRows(rows: i32, count: i32, source: i32, affinities: i32): void {
  const sourceGiven = v128.load(source, GIVEN);
  const sourceGenerated = v128.load(source, GENERATED);
  for (const end = rows + ROW * count; rows < end; rows += ROW) {
    let token = load<i32>(rows, 4);
    let cell = load<i32>(rows);
    const affinity = affinities + load<i32>(rows, 12);
    for (const last = cell + CELL * load<i32>(rows, 8); cell < last; cell += CELL, token += 8) {
      const target = load<i32>(token);
      let weights = v128.load32_zero(load<i32>(target));
      weights = v128.load32_lane(load<i32>(target, 4), weights, 1);
      weights = v128.load32_lane(load<i32>(target, 8), weights, 2);
      weights = v128.load32_lane(load<i32>(target, 12), weights, 3);
      const back = f32x4.mul(weights, f32x4.mul(sourceGenerated, v128.load(target, GIVEN)));
      const forth = f32x4.mul(weights, f32x4.mul(sourceGiven, v128.load(target, GENERATED)));
      const halves = f32x4.add(
        v128.shuffle<f32>(back, forth, 0, 4, 1, 5),
        v128.shuffle<f32>(back, forth, 2, 6, 3, 7),
      );
      const ratios = f32x4.add(halves, v128.shuffle<f32>(halves, halves, 2, 3, 0, 1));
      v128.store64_lane(
        cell,
        f32x4.mul(ratios, v128.load32_splat(affinity + load<i32>(token, 4))),
        0,
      );
    }
  }
}
