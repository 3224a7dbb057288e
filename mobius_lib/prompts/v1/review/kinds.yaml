# What a name stands for. A name is of a kind when the words about it match `words` (or the name matches `names`), they
# don't match `unless`, and its dimension, where that is known, is `unit`'s. With `by_unit`, the dimension is enough.
# Patterns are regular expressions, and ignore case apart from `names`.
kinds:
  mass: {unit: kg, by_unit: true, words: '\bmass\b', unless: 'rate|flow|loss|change|differ|defect|effective|ratio|cent(re|er) of'}
  mass_rate: {unit: kg/s, words: 'rate|flow|burn|eject|expel|fuel', names: '^m_?dot$', unless: 'drag|damp|friction'}
  speed: {unit: m/s, by_unit: true, words: 'speed|velocity', names: '^v(_\w+|\d)?$', unless: 'angular'}
  acceleration: {unit: m/s2, by_unit: true, words: 'acceleration', names: '^a$', unless: 'angular'}
  gravity: {unit: m/s2, words: 'gravit', names: '^g$'}
  length: {unit: m, by_unit: true, words: 'length|radius|diameter|width|height'}
  size: {unit: m, words: 'radius|diameter|size|width|thickness', names: '^(R|a|d|r)$', unless: 'distance|change|curvature'}
  extent: {unit: m, words: '\b(length|radius|diameter|width|thickness|wavelength)\b', unless: 'change|differ|focal|curvature|scattering|shift|surface|mirror|lens'}
  height: {unit: m, words: 'height|altitude'}
  depth: {unit: m, words: 'depth'}
  wavelength: {unit: m, words: 'wavelength', names: '^lambda$'}
  slit: {unit: m, words: 'slits? (of )?width|width of (the|each) slit|aperture'}
  screen: {unit: m, words: 'screen'}
  angle: {unit: rad, words: '\bangle|angular (displacement|amplitude)', names: '^(theta|phi)(_?(0|max|m|i|1|2))?$', unless: 'phase|velocity|frequency'}
  spin: {unit: rad/s, words: 'angular (speed|velocity|frequency)|rotat|spin|turn', names: '^Omega$'}
  density: {unit: kg/m3, by_unit: true, words: '^density|(fluid|liquid|air|water|mass) density', unless: 'differ|change|perturb'}
  viscosity: {unit: Pa.s, by_unit: true, words: 'viscosity', unless: 'kinematic'}
  kinematic_viscosity: {unit: m2/s, words: 'kinematic'}
  diffusivity: {unit: m2/s, words: 'diffusivity|diffusion (coefficient|constant)', unless: 'cross'}
  reynolds: {unit: '1', words: 'reynolds', names: '^Re$'}
  mach: {unit: '1', words: '\bmach\b', names: '^Ma$'}
  biot: {unit: '1', words: '\bbiot\b', names: '^Bi$'}
  temperature: {unit: K, words: 'temperature', names: '^T(_\w+)?$', unless: 'differ|change|rise|drop|excess|amplitude|perturb|deviation|anomal|above|relative|gradient|delta'}
  probability: {unit: '1', words: 'probability', unless: 'densit|amplitude|current|rate|per |flux|log'}
  efficiency: {unit: '1', words: 'efficiency|emissivity|albedo|reflectance|transmittance', unless: 'scatter|extinction|quantum'}
  restitution: {unit: '1', words: 'restitution'}
  amount: {words: '\b(population|concentration|number of (\w+ )?(nuclei|atoms|particles|individuals|molecules))\b', unless: 'differ|change|inver|deviation|rate|growth|excess|log|perturb|gradient'}
  storage: {words: '\b(capacitance|inductance|heat capacity|specific heat|moment of inertia)\b', unless: 'mutual|negative|differ'}
  friction: {words: 'friction|damping|\bdrag\b|air resistance|viscous', unless: 'negative|anti|nonlinear|non-linear|gain'}
  loss: {words: 'lost|loss|heat|dissipat|work', names: '^(Q|W\w*|\w*loss\w*|\w*lost)$'}
  thrust: {unit: N, words: 'thrust', names: '(?i)thrust'}
  exhaust: {unit: m/s, words: 'exhaust|eject|expel|nozzle|\bgas|\bjet\b|propellant', names: '^(v_?e\w*|u_?e\w*|v_?rel)$'}
  light: {unit: m/s, words: '\blight\b'}
  wave_speed: {unit: m/s, words: '\b(phase|group|wave|sound|light|propagation|apparent|recession)\b'}
  wall_speed:
    unit: m/s
    words: '\b(wall|piston|paddle|racket|bat|plate|floor|platform|boundary|mirror)(''s)?\b(?!.*\b(ball|particle|molecule|relative)\b).*(speed|velocity|mov|approach|reced|advanc|ris)|(speed|velocity) of (the )?(moving )?(wall|piston|paddle|racket|bat|plate|floor|platform|boundary|mirror)'
    names: '(?i)^[uv]_?(wall|piston)$'
    unless: '(hits?|strik\w+|towards?|approach\w*|against|off|at|from|onto|leaves?) (a|an|the) (\w+ )?(wall|piston|plate|floor)(?!.*(mov|that|which|wall|piston))|relative'
  medium_speed:
    unit: m/s
    words: '\b(head|tail|cross)?wind\b|\b(air|water|river|stream|fluid|current|belt)\b (\w+ ){0,2}(moves?|moving|flows?|flowing|blows?|blowing)'
    names: '(?i)^[uv]_?wind$'
    unless: 'relative|through|into (a|the) \w*wind (at|with)'
  frame_acceleration: {unit: m/s2, words: '\b(lift|elevator|cart|car|train|truck|bus|frame|cabin|accelerates|accelerating)\b', unless: 'gravit|relative'}

# A value of each kind must lie from `least` to `most`, in SI.
bounds:
  mass: {least: 0, why: a mass can't be negative}
  extent: {least: 0, why: a size can't be negative}
  density: {least: 0, why: a density can't be negative}
  viscosity: {least: 0, why: a viscosity can't be negative}
  diffusivity: {least: 0, why: a negative diffusivity runs diffusion backwards}
  temperature: {least: 0, needs_unit: true, why: nothing is colder than absolute zero}
  probability: {least: 0, most: 1, why: a probability lies between 0 and 1}
  efficiency: {least: 0, most: 1, why: a share of the energy lies between 0 and 1}
  restitution: {least: 0, most: 1, why: a coefficient of restitution lies between 0 and 1}
  amount: {least: 0, why: an amount can't be negative}
  storage: {least: 0, why: it can't be negative}
