# Each phrase is a regular expression, matched from the start of a word, in any case.
cues:
  # Before an equation: it is the model.
  governing: ['equations? of motion', govern, obey, 'model', 'evolves?\b', dynamics, described by, system of, differential equation,
    satisf, rate equation, bewegungsgleichung, differentialgleichung, 'ecuaci[oó]n(es)? de(l)? movimiento', 'equaç(ão|ões) d[eo] movimento',
    'équations? du mouvement', 'equazion[ei] del moto', modèle, 运动方程, уравнени]
  # Around a reference to an equation: it is what the paper solves.
  solved: [solv, integrat, simulat, numeric, iterat, discreti, implement, plot, gelöst, resol, résol, risol, 求解]
  # Anywhere: the paper's results come from a simulation, which no formula alone gives.
  simulation: [monte.carlo, metropolis, molecular.dynamics, 'n-body', agent.based, gillespie, runge, verlet, 'leap-?frog', 'time[- ]?steps?\b',
    odeint, ode45, ode15s, ode23, solve_ivp, lsoda, xppaut, 'finite[- ](element|volume)', 'numerical(ly)? integrat', integrated numerically]
  uses: ['us(e|ed|ing)\b', solv, integrat, employ, appl, implement, advanc, discreti, with]
  dimensionless: [dimensionless, 'non-?dimensional', scaled, reduced units, adimension, dimensionslos, sans dimension]
  simplified: ['small[- ](angle|amplitude|oscillation)', 'lineari[sz]', neglect, in the absence, special case, reduces to, simplif,
    ignor, without (damping|friction|drag), general (form|solution), generic, for example, kleinwinkel, 'pequeñ[oa]s (ángulos|oscilaciones)']
  scheme: [euler, runge, verlet, 'leap-?frog', 'finite[- ]difference', 'discreti[sz]', scheme, 'time[- ]?step', step size, newton-raphson,
    newton's method, algorithm, taylor, 'mid-?point', predictor, crank, trapezoid, simpson, secant, bisection, gradient descent]
  map: ['maps?\b', recurrence, iterat, 'discrete[- ]time', difference equation, generation, abbildung, mapa, application logistique]
  error_measure: [error, residual, uncertaint, standard deviation, tolerance, 'chi-squared?', fehler]
  lagrangian: [lagrang]
  hamiltonian: [hamilton]
  elliptic: [elliptic(al)? integral, elliptische\w* integral, 'integral\w* el[ií]ptica', intégrale elliptique, integrale ellittico]
  step_function: [heaviside, step function, unit step]
  normal_cdf: ['cumulative (standard )?(normal |gaussian )?(distribution|probability)', 'normal (cumulative|cdf)']
  position: [position, displacement, location, radius vector, separation]
  velocity: [velocit, speed, geschwindigkeit, vitesse, velocidad]
  current: [current, strom, courant, corrient, corrent]
  acceleration: [accelerat, beschleunigung, aceleraci, aceleraç, accélérat]
  # Beside a function that is given on one stretch: it repeats.
  repeats: ['(?<!not )(?<!non-)period(?!ic bound)', 'saw-?\s?tooth', '(square|triangular|triangle|rectangular)[- ](wave|signal)', repeat, périod, periód]
  ring: [periodic boundar, cyclic, 'ring\b', 'ind(ex|ices)[^.]{0,30} mod(ulo)?\b']
  not_the_number: ['rate\b', probability, fraction, proportion, recruitment]
  fixed_ends: [fixed ends, 'ends (are |held |kept )*fixed', fixed boundar]
  negation: ['not\b', 'no\b', without, beyond, 'fails?\b', 'breaks? down', invalid, 'nicht\b', 'sin\b', 'sans\b', unlike, instead of]
  # Just after an approximation's name: it isn't made.
  breakdown: ['fails?\b', 'breaks? down', 'is (not|no longer|in)\s?(valid|accurate|adequate)', 'does not (hold|apply)']
  normalised_sinc: ['normali[sz]ed (sinc|cardinal)', 'sinc normali', normierte\w* sinc]
  fresnel: [fresnel, cornu, френел, 菲涅耳]
  appendix: [appendi, supplement, anhang, annex, apéndice]
  particles: [brownian, particle, ensemble, trajector]
  small_amplitude: ['small[- ](amplitude|angle|oscillation)', perturbati, 'lineari[sz]ation', harmonic approximation, 'weakly non-?linear']
# Where a paper gives a velocity's rate in terms of a position and never links the two, these are the names that link.
velocity_of: {x: [v, v_x, u], y: [v, v_y], z: [v, v_z], h: [v], s: [v], r: [v], theta: [omega], phi: [omega], theta_1: [omega_1], theta_2: [omega_2],
  q: [i, I], Q: [I, i]}
# Numerical methods that a paper may say it uses, from specific to general.
schemes:
  - {name: Crank-Nicolson, explicit: false, phrases: ['crank.nich?olson']}
  - {name: backward Euler, explicit: false, phrases: [(backward|implicit) euler, '(fully )?implicit (scheme|method)', 'btcs\b']}
  - {name: semi-implicit Euler, explicit: true, phrases: ['euler.cromer', 'semi-implicit euler', symplectic euler]}
  - {name: Euler-Maruyama, explicit: true, phrases: ['euler.maruyama']}
  - {name: Heun, explicit: true, phrases: [heun, (improved|modified) euler, 'rk2\b', second.order runge]}
  - {name: adaptive Runge-Kutta, explicit: true, phrases: [dormand, 'rk45\b', 'ode45\b', fehlberg, adaptive runge]}
  - {name: RK4, explicit: true, phrases: ['rk-?4\b', '(fourth|4th).order runge', 'runge.kutta']}
  - {name: Verlet, explicit: true, phrases: [verlet]}
  - {name: leapfrog, explicit: true, phrases: ['leap-?frog']}
  - {name: upwind, explicit: true, phrases: [upwind]}
  - {name: Lax-Wendroff, explicit: true, phrases: ['lax.wendroff']}
  - {name: split step, explicit: false, phrases: ['split.(step|operator)']}
  - {name: forward Euler, explicit: true, phrases: ["(forward |explicit )?euler('s|’s)?( forward| explicit)? (method|scheme|algorithm|step)", (forward|explicit) euler, 'ftcs\b', 'explicit (finite.difference )?(scheme|method)']}
