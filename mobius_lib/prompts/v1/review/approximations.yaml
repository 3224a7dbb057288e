# An approximation is strained once its measure passes `limit`, and wrong past `breaks_at`. A measure is written in the
# kinds of kinds.yaml; the first one whose kinds all have values is used. It applies where `cue` is said, or where the
# formulae use a quantity of each kind in `implied_by`. With `needs`, the formulae must also use those kinds.
small_angle: {name: harmonic-small-amplitude, limit: 0.35, breaks_at: 0.8}
much_less: {limit: 0.3, breaks_at: 1.0}
newtonian:
  name: non-relativistic
  cue: 'non-?relativistic|newton|galile|classical'
  limit: 0.15
  breaks_at: 0.4
approximations:
  Stokes:
    cue: 'stokes(?!.{0,12}(equation|theorem|shift|parameter))|creeping|low[ -]reynolds'
    not_after: 'navier'
    what: the Reynolds number
    measures: [reynolds, density*speed*size/viscosity, speed*size/kinematic_viscosity]
    limit: 1
    breaks_at: 5
    instead: a drag law that holds at this Reynolds number, such as quadratic drag
  laminar:
    cue: 'poiseuille|laminar (pipe|flow in a (pipe|tube))'
    what: the Reynolds number
    measures: [reynolds, density*speed*size/viscosity]
    limit: 2300
    breaks_at: 4000
    instead: a turbulent friction law
  incompressible:
    cue: 'incompressible|bernoulli'
    what: the Mach number
    measures: [mach]
    limit: 0.3
    breaks_at: 0.7
    instead: the compressible equations
  Fraunhofer:
    cue: 'fraunhofer|far[ -]field'
    what: the Fresnel number
    measures: [slit^2/(4*wavelength*screen)]
    limit: 0.5
    breaks_at: 2
    instead: the Fresnel integral, or a more distant screen
  uniform-gravity:
    cue: '(uniform|constant) (gravit|g\b)|near the (earth|surface)|flat[ -]earth'
    implied_by: [gravity, height]
    needs: [gravity]
    what: the height over the Earth's radius
    measures: [height/6371000]
    limit: 0.05
    breaks_at: 0.25
    instead: the inverse-square law of gravity
  lumped-capacitance:
    cue: 'lumped|newton''s law of cooling'
    what: the Biot number
    measures: [biot]
    limit: 0.1
    breaks_at: 1
    instead: the heat equation inside the body
  shallow-water:
    cue: 'shallow[ -]water'
    what: the depth over the wavelength
    measures: [depth/wavelength]
    limit: 0.1
    breaks_at: 0.5
    instead: the full dispersion relation
