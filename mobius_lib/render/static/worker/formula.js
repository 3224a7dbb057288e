import { evenly, makeTable } from "./problem.js";

const POINTS_BY_AXES = [1, 801, 161, 45];
const APERTURE_CELLS = 4000;

/** A closed form, on a grid over its axes. */
export function solveFormula(problem) {
  const { plan, a, spans, record, result } = problem;
  const grids = spans.map(([start, end], k) => {
    const count = plan.whole[k] ? Math.min(Math.floor(end - start) + 1, 2000) : POINTS_BY_AXES[spans.length];
    return plan.whole[k] ? Float64Array.from({ length: count }, (_, n) => start + n) : evenly([start, end], count);
  });
  const table = makeTable(problem, []);
  function visit(axis) {
    if (axis === grids.length) return table.add([]);
    for (const point of grids[axis]) {
      a[axis] = point;
      visit(axis + 1);
    }
  }
  visit(0);
  for (const [k, name] of plan.axes.entries()) record(name, grids[k]);
  table.record(plan.axes);
  return result;
}

/** The far field of an aperture: its Fourier transform, squared, and scaled to 1 at its peak. */
export function solveAperture({ plan, a, spans, evaluate, record, result }) {
  const [half] = evaluate("halfWidth");
  const cell = (2 * half) / APERTURE_CELLS;
  const cells = Array.from({ length: APERTURE_CELLS }, (_, k) => evaluate("transmission", [(k + 0.5) * cell - half]));
  const [re, im] = [0, 1].map((part) => Float64Array.from(cells, (value) => value[part]));
  const screen = evenly(spans[0], POINTS_BY_AXES[1]);
  const intensity = screen.map((point) => {
    a[0] = point;
    const angle = -evaluate("wavenumber")[0] * cell;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    let x = 0;
    let y = 0;
    // Horner's rule, in the phase step from one cell to the next.
    for (let k = APERTURE_CELLS - 1; k >= 0; k--) {
      const turned = x * cos - y * sin + re[k];
      y = x * sin + y * cos + im[k];
      x = turned;
    }
    return x * x + y * y;
  });
  const peak = Math.max(...intensity);
  record(plan.axes[0], screen);
  record(
    plan.observed[0],
    intensity.map((value) => value / peak),
    plan.axes,
  );
  return result;
}
