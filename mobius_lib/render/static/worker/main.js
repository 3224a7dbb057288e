// Runs the model's kernel off the main thread. The page puts KERNEL, which Python generated, before this file.
import { solveAperture, solveFormula } from "./formula.js";
import { solveLattice, stirLattice } from "./lattice.js";
import { solveMap, solveSde } from "./noisy.js";
import { solveOde } from "./ode.js";
import { solvePde } from "./pde.js";
import { makeProblem } from "./problem.js";
import { solveBench, solvePrism } from "./rays.js";
import { SPECIAL } from "./special.js";

const STEPPERS = {
  formula: solveFormula,
  aperture: solveAperture,
  ode: solveOde,
  map: solveMap,
  sde: solveSde,
  pde: solvePde,
  lattice: solveLattice,
  bench: solveBench,
  prism: solvePrism,
  stir: stirLattice,
};

const kernel = KERNEL(SPECIAL);

self.onmessage = ({ data: { task, plan, values, ...options } }) => {
  try {
    self.postMessage(STEPPERS[task ?? plan.stepper](makeProblem(kernel, plan, values), options));
  } catch (error) {
    self.postMessage({ error: error.message });
  }
};
