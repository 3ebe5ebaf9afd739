// The 24×24 picture and the hue that a SHA-256, in hex, grows into. glyph.py is its twin.

export const SIZE = 24;

export const hueOf = (seed) => parseInt(seed.slice(-6), 16) % 360;

/** Cells, row by row, as 0 or 1. */
export const glyphOf = (seed) => growth(seed).at(-1);

/** The mirrored random cells, then the same after each round of smoothing. */
export function growth(seed) {
  const draw = sfc32(...[0, 8, 16, 24].map((at) => parseInt(seed.slice(at, at + 8), 16)));
  for (let i = 0; i < 12; i++) draw();
  let fill = 0.42 + 0.12 * draw();
  for (let tries = 1; ; tries++) {
    const scattered = scatter(draw, fill);
    const once = smooth(scattered);
    const twice = smooth(once);
    const share = twice.reduce((sum, cell) => sum + cell) / twice.length;
    if ((share >= 0.3 && share <= 0.6) || tries === 16) return [scattered, once, twice];
    fill += share < 0.3 ? 0.03 : -0.03;
  }
}

function sfc32(a, b, c, d) {
  return () => {
    const t = (a + b + d) >>> 0;
    [a, b, c, d] = [b ^ (b >>> 9), Math.imul(c, 9), (((c << 21) | (c >>> 11)) + t) | 0, d + 1];
    return t / 2 ** 32;
  };
}

function scatter(draw, fill) {
  const cells = new Uint8Array(SIZE * SIZE);
  for (let row = 0; row < cells.length; row += SIZE) {
    for (let x = 0; x < SIZE / 2; x++) cells[row + x] = cells[row + SIZE - 1 - x] = draw() < fill;
  }
  return cells;
}

function smooth(cells) {
  return cells.map((_, at) => {
    let lit = 0;
    for (const dx of [-1, 0, 1]) {
      const x = (at % SIZE) + dx;
      if (x < 0 || x >= SIZE) continue;
      for (const dy of [-SIZE, 0, SIZE]) lit += cells[at + dx + dy] ?? 0;
    }
    return lit >= 5;
  });
}
