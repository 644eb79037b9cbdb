import { addProduct, addTo } from './vectors';

/**
 * Adds `left` times `right` to `product`, whose `columns` are a multiple of eight. The steps of
 * `left` are in bytes, so it may be read transposed. A row's result does not depend on the others.
 */
export function multiply(
  product: i32,
  left: i32,
  rowStep: i32,
  innerStep: i32,
  right: i32,
  rows: i32,
  inner: i32,
  columns: i32,
): void {
  const width = 4 * columns;
  for (let column = 0; column < width; column += 32) {
    for (let row = 0; row < rows; row += 4) {
      // Past the last row, the tile works on its first row again and drops the result.
      const height = min(4, rows - row);
      const second = height > 1 ? rowStep : 0;
      const third = height > 2 ? 2 * rowStep : 0;
      const fourth = height > 3 ? 3 * rowStep : 0;
      let low0 = f32x4.splat(0);
      let low1 = low0;
      let low2 = low0;
      let low3 = low0;
      let high0 = low0;
      let high1 = low0;
      let high2 = low0;
      let high3 = low0;
      let from = left + row * rowStep;
      const end = right + column + inner * width;
      for (let at = right + column; at < end; at += width) {
        const low = v128.load(at);
        const high = v128.load(at, 16);
        let factor = v128.load32_splat(from);
        low0 = addProduct(low0, factor, low);
        high0 = addProduct(high0, factor, high);
        factor = v128.load32_splat(from + second);
        low1 = addProduct(low1, factor, low);
        high1 = addProduct(high1, factor, high);
        factor = v128.load32_splat(from + third);
        low2 = addProduct(low2, factor, low);
        high2 = addProduct(high2, factor, high);
        factor = v128.load32_splat(from + fourth);
        low3 = addProduct(low3, factor, low);
        high3 = addProduct(high3, factor, high);
        from += innerStep;
      }
      const tile = product + row * width + column;
      addPair(tile, low0, high0);
      if (height > 1) addPair(tile + width, low1, high1);
      if (height > 2) addPair(tile + 2 * width, low2, high2);
      if (height > 3) addPair(tile + 3 * width, low3, high3);
    }
  }
}

function addPair(address: i32, low: v128, high: v128): void {
  addTo(address, low);
  addTo(address + 16, high);
}

export function transpose(to: i32, from: i32, rows: i32, columns: i32): void {
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      store<f32>(to + 4 * (column * rows + row), load<f32>(from + 4 * (row * columns + column)));
    }
  }
}
