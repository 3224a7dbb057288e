// The Dormand–Prince 5(4) pair.
const NODES = [0, 1 / 5, 3 / 10, 4 / 5, 8 / 9, 1, 1];
const STAGES = [
  [],
  [1 / 5],
  [3 / 40, 9 / 40],
  [44 / 45, -56 / 15, 32 / 9],
  [19372 / 6561, -25360 / 2187, 64448 / 6561, -212 / 729],
  [9017 / 3168, -355 / 33, 46732 / 5247, 49 / 176, -5103 / 18656],
  [35 / 384, 0, 500 / 1113, 125 / 192, -2187 / 6784, 11 / 84],
];
const ERRORS = [71 / 57600, 0, -71 / 16695, 71 / 1920, -17253 / 339200, 22 / 525, -1 / 40];

/** Adds `factor` times the weighted sum of `vectors` to `out`. */
export function addWeighted(out, factor, weights, vectors) {
  for (let j = 0; j < weights.length; j++) {
    const weight = factor * weights[j];
    const vector = vectors[j];
    if (weight !== 0) for (let i = 0; i < out.length; i++) out[i] += weight * vector[i];
  }
}

export function explicitMethod(rates, size) {
  const slopes = NODES.map(() => new Float64Array(size));
  function step(t, y, h, next, error) {
    for (let stage = 0; stage < NODES.length; stage++) {
      next.set(y);
      addWeighted(next, h, STAGES[stage], slopes);
      rates(t + NODES[stage] * h, next, slopes[stage]);
    }
    addWeighted(error.fill(0), h, ERRORS, slopes);
  }
  return { step, order: 5, cost: 1 };
}
