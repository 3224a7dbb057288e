# A choice below this confidence is a warning, and makes the spec `degraded`.
warn_below: 0.7

# A result that speaks of these can't come from a linear model.
nonlinear_cues: [lyapunov exponent, period doubling, period-doubling, strange attractor, limit cycle]

narration:
  what:
    closed-form: "{variables}, from {equations}, as {axes} varies."
    ode: "{variables}, integrated along {axes} from {equations}."
    map: "{variables}, iterated from {equations}, one step for each {axes}."
    sde: "Many paths of {variables}, each following {equations} with its own noise."
    bvp: "The profile of {variables} along {axes} that satisfies {equations} and the conditions at both ends."
    eigen: "The lowest modes {variables} of {equations}, with their eigenvalues."
    pde: "The field {variables} over {axes}, solved from {equations}."
    lattice: "A lattice with the energy of {equations}, sampled one site at a time at each {axes}."
    rays: "Rays of light, traced by {equations}."
    flow: "The flow that {equations} give, over {axes}."
  values: "The paper sets {values}."
  regime:
    linear: ""
    weakly-nonlinear: "The equations are weakly nonlinear, so larger motions drift slowly from the linear ones."
    strongly-nonlinear: "The equations are nonlinear, so a change of scale can change the kind of behaviour."
    stochastic: "The model is random: one run is a sample, and only averages can be compared with the paper."
    quantum-coherent: "The unknown is a quantum amplitude, and its squared magnitude is a probability density."
  aim: "In the paper’s words: “{quote}”"
  results: "The paper reports {results}."
  drag: "Drag {slider} from {value} towards {target}, and watch {variable}."
  presets: "The presets are the {count} cases that the paper gives."
  start: "Starts from {starts}."
  caveats:
    approximations: "The model holds only as far as what the paper assumes: {tags}."
    narrowed: "The range of {sliders} is cut short, at a limit of the model ({tag})."
    assumed: "The paper doesn't give {names}; Mobius assumed what is shown."
    missing: "The paper doesn't give {names}, and nothing was assumed."

boundary_labels:
  dirichlet: fixed
  neumann: slope set
  robin: mixed
  periodic: periodic
  open: open
  absorbing: absorbing
