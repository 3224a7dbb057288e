# A symbol takes its standard value only where the paper's words say so: `called` must match what the paper calls the
# symbol, or `topic` must match near the model while the paper calls the symbol nothing else. With `by_dimension`, it is
# enough that the units of the model's other values force its unit. `unless` rules it out.
# `codata` is a key of scipy's physical_constants.
standard_constants:
  - {symbols: [hbar], codata: reduced Planck constant, unit: J.s, called: [planck], topic: ['(?:)']}
  - {symbols: [h], codata: Planck constant, unit: J.s, called: [planck], topic: ["planck('s)? (constant|law|function|spectrum)", 'black[- ]?body']}
  - {symbols: [c, c_0], codata: speed of light in vacuum, unit: m/s, called: ['(speed|velocity) of light', light speed, lichtgeschw], topic: [speed of light, general relativ, relativistic, "planck('s)? (law|function|spectrum)", 'black[- ]?body']}
  - {symbols: [k_B, k_b], codata: Boltzmann constant, unit: J/K, called: [boltzmann], topic: [temperatur, thermal, boltzmann, '(?-i:K)\b']}
  - {symbols: [k], codata: Boltzmann constant, unit: J/K, called: [boltzmann]}
  - {symbols: [e, q, q_e], codata: elementary charge, unit: C, called: [elementary charge, "electron(ic|'s)? charge", charge of (the|an) electron]}
  - {symbols: [m_e], codata: electron mass, unit: kg, called: [electron], topic: [electron]}
  - {symbols: [m], codata: electron mass, unit: kg, called: ["electron('s)? (rest )?mass", mass of (the|an) electron], topic: ['(for|of|is) an electron', an electron (in|is|confined|moves|moving)]}
  - {symbols: [m_p], codata: proton mass, unit: kg, called: [proton], topic: [proton]}
  - {symbols: [m_n], codata: neutron mass, unit: kg, called: [neutron], topic: [neutron]}
  - {symbols: [G], codata: Newtonian constant of gravitation, unit: m3/(kg.s2), called: [gravitation, newton], topic: ['gravitational (constant|force|pull|attraction)', hydrostatic equilibrium, general relativ, "newton'?s law of (universal )?gravit", neutron star, white dwarf], by_dimension: true}
  - {symbols: [g], codata: standard acceleration of gravity, unit: m/s2, called: [gravit, 'free[- ]fall', erdbeschleunigung, fallbeschleunigung, gravedad, gravidade, pesanteur, tyngde, ortsfaktor, valversnelling, 重力, свободного падения], topic: [pendulum, projectile, 'free[- ]fall'], by_dimension: true, unless: [on (the )?(moon|mars|venus|jupiter|another planet), lunar, martian]}
  - {symbols: [epsilon_0], codata: vacuum electric permittivity, unit: F/m, called: [permittivity, electric constant], topic: [coulomb, electrostatic, permittivity]}
  - {symbols: [mu_0], codata: vacuum mag. permeability, unit: N/A2, called: [permeability, magnetic constant], topic: [permeability]}
  - {symbols: [N_A], codata: Avogadro constant, unit: /mol, called: [avogadro], topic: [avogadro]}
  - {symbols: [R], codata: molar gas constant, unit: J/(mol.K), called: [(universal|molar|ideal) gas constant]}
  - {symbols: [sigma], codata: Stefan-Boltzmann constant, unit: W/(m2.K4), called: [stefan]}
  - {symbols: [a_0], codata: Bohr radius, unit: m, called: [bohr radius]}
  - {symbols: [M_odot, M_sun], value: 1.98841e+30, unit: kg, called: [sun, solar], topic: ['']}
  - {symbols: [mu_B], codata: Bohr magneton, unit: J/T, called: [bohr magneton]}
# What is 1 where the paper says that it works in these units.
unit_systems:
  natural_units: [hbar, c, k_B]
  atomic_units: [hbar, m_e, e, E_h]
