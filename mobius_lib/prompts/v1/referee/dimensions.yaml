# What a paper calls a symbol, and the unit (in UCUM) that gives its dimension. The longest ending of the phrase counts,
# and an empty unit means that the words don't settle it.
quantities:
  {mass: kg, time: s, time step: s, period: s, duration: s, lifetime: s, time constant: s, length: m, radius: m,
   diameter: m, distance: m, height: m, thickness: m, depth: m, wavelength: m, optical depth: '', optical thickness: '',
   area: m2, volume: m3, molar volume: m3/mol, specific volume: m3/kg, molar mass: kg/mol, velocity: m/s, speed: m/s,
   speed of light: m/s, speed of sound: m/s, angular velocity: /s, angular speed: /s, rotation speed: '',
   acceleration: m/s2, angular acceleration: /s2, frequency: /s, spatial frequency: '', wavenumber: /m, wave number: /m,
   energy: J, specific energy: '', internal energy: '', free energy: '', force: N, electromotive force: V,
   surface tension: N/m, interfacial tension: N/m, pressure: Pa, temperature: K, charge: C, voltage: V, capacitance: F,
   inductance: H, electric field: V/m, magnetic field: T, mass density: kg/m3, number density: /m3, spring constant: N/m,
   moment of inertia: kg.m2, torque: N.m, dynamic viscosity: Pa.s, kinematic viscosity: m2/s, diffusivity: m2/s,
   gravitational constant: m3/(kg.s2), angle: '1', centre of mass: '', center of mass: '', inverse temperature: '',
   conformal time: '', membrane capacitance: '', fraction: '1', ratio: '1', probability: '1', efficiency: '1',
   redshift: '1', refractive index: '1', drag coefficient: '1', coefficient of drag: '1', lift coefficient: '1',
   coefficient of friction: '1', reynolds number: '1', momentum: kg.m/s, angular momentum: J.s, width: m, position: m,
   displacement: m, separation: m, power: W, work: J, resistance: Ohm, electric current: A, energy density: J/m3,
   charge density: C/m3, current density: A/m2, diffusion coefficient: m2/s, diffusion constant: m2/s,
   spring stiffness: N/m,
   thermal conductivity: W/(m.K), specific heat: J/(kg.K), specific heat capacity: J/(kg.K), heat capacity: J/K,
   stress: Pa, young's modulus: Pa, luminosity: W, acceleration due to gravity: m/s2, boltzmann constant: J/K,
   permittivity: F/m, permeability: N/A2, relative permittivity: '1', decay rate: /s, damping rate: /s, delay: s,
   hubble parameter: /s, hubble constant: /s, cross section: m2, hamiltonian: J, lagrangian: J, weight: ''}
# Words that have other senses, and so count only with a second clue.
vague: {density: kg/m3, viscosity: Pa.s, current: A, potential: J, rate: /s, amplitude: m, gravity: m/s2,
  tension: N}
# Symbols that mean one thing throughout physics.
symbols:
  {hbar: J.s, k_B: J/K, k_b: J/K, mu_0: N/A2, m_e: kg, m_p: kg, t: s, _dot: s, _length: m}
# The same, where they are what some function depends on.
axes: {x: m, y: m, z: m, r: m}
# What a letter often means, with any subscript. That counts only with a second clue, such as an equation that balances.
letters:
  {a: [m/s2, m, '1'], A: [m2, m], B: [T], c: [m/s, J/(kg.K)], C: [F, '1', J/K], d: [m], D: [m, m2/s], e: [C, '1'],
   E: [J, V/m, Pa], f: [/s, N], F: [N], g: [m/s2], G: [m3/(kg.s2)], h: [m, J.s, '1'], H: [J, /s, m], I: [A, kg.m2, W/m2],
   k: [/m, N/m, J/K], K: [J], l: [m], L: [m, J.s, H, W, J], m: [kg], M: [kg], n: ['1', /m3], N: ['1'],
   p: [kg.m/s, Pa], P: [Pa, W, s], q: [C, /m], Q: [C, J], r: [m], R: [m, Ohm, J/K], t: [s], T: [K, s, J, N], u: [m/s],
   U: [J, m/s, V], v: [m/s], V: [V, m3, J, m/s], W: [J], x: [m], X: ['1'], y: [m], z: [m], eta: [Pa.s, '1'], lambda: [m, /s],
   epsilon: [F/m, J, '1'], mu: [kg, Pa.s, '1', J], nu: [/s, m2/s], omega: [/s], Omega: [/s, '1'], phi: ['1', V], rho: [kg/m3, C/m3, J/m3, m],
   tau: [s, N.m, '1'], theta: ['1']}
# The constants that a paper may make 1, and the words by which it says that it has.
constants: {c: m/s, G: m3/(kg.s2), hbar: J.s, k_B: J/K, k_b: J/K, epsilon_0: F/m, mu_0: N/A2, m_e: kg, e: C}
systems:
  - {words: '(?i:natural units)|[MGT]eV', constants: [hbar, c, k_B, epsilon_0]}
  - {words: '(?i)geometri\w+ units', constants: [G, c]}
  - {words: '(?i)planck units', constants: [hbar, c, G, k_B]}
  - {words: '(?i)atomic units', constants: [hbar, m_e, e, epsilon_0]}
  - {words: '(?i)gaussian units|cgs', constants: [epsilon_0, mu_0]}
