# Regular expressions, matched from the start of a word and in any case against the words that lead up to an equation.
cues:
  # The paper says that the equation comes from earlier ones. Without this, or a citation, no step is a finding.
  derived:
    - 'hence|thus|therefore|so\b|then\b|whence|consequently|accordingly|giv(es?|ing)\b|yield|becomes?'
    - 'lead(s|ing)? to|leaves|obtain|we (\w+ )?(find|get|have|arrive)|one (finds|gets|has)|follows?\b(?!:)'
    - 'impl(y|ies)|reduces? to|simplif|results? in|substitut|insert|plugg|putting|combin|eliminat|solv(e|ing)'
    - 'solution|rearrang|re-?writ|differentiat|integrat(e|ing|ion)|expand|that is\b|i\.e\.|equivalent|which is\b'
    - 'turns into|by comparison|to (first|second|leading|lowest) order|comes out|works out|shows that'
    - 'according to|in terms of (which|these)|takes the \w* ?form|written as|expressed as|transforms?\b'
    - 'to (get|give|find)\b|(divid|multiply)ing'
  solved:
    - 'solution|solv(e|ing)'
  # It is a new assumption or another case, whatever it looks like.
  assumed:
    - 'we (\w+ )?(adopt|postulate|propose|model|modify|replace|add|generali[sz]e|extend)\b|generali[sz]ation|instead'
    - 'in contrast|alternative|whereas\b|analog|similarly|likewise|empirical|phenomenolog|by hand|incorrect|wrongly'
    - 'erroneous|naive|(be|is|are|was) (\w+ )?(modified|extended|augmented|supplemented|replaced)'
  # A law is changed on purpose.
  varied:
    - 'modif|generali[sz]|variant|revers|hypothetic|instead|incorrect|wrong|deliberate|repuls'
  defined:
    - 'defin|denot|abbreviat|introduc|let\b|we write'
  approximate:
    - 'approximat|neglect|negligible|ignor|drop|omit|leading|lowest[- ]order|(first|second|third)[- ]order|to order'
    - 'lineari[sz]|expan(d|sion)|limit|small\b|large\b|weak|strong|asymptot|dominat|tends? to|roughly|far from'
    - 'close to|near\b|high[- ]temp|low[- ]temp'
  # An equation printed with = is an approximation all the same.
  expanded:
    - '(?<!without )(?<!further )(?<!no )(?<!any )approximat|neglect|negligible|ignor|leading[- ](order|term)|lowest[- ]order'
    - '(first|second|third)[- ]order in|to (\w+ )?order|lineari[sz]|expanding (in|about|around|for|eq|th)|taylor|limit\b|asymptot|tends? to|\\(ll|gg)\b'
    - 'for small\b|small[- ]angle'
  # Terms are left out on purpose.
  neglected:
    - 'long[- ]time|late|early|steady|equilibri|asymptot|assum|\\(ll|gg|to|rightarrow)\b'
    - 'neglect|negligible|ignor|drop|omit|absence|without (?!further|any approx|approx)'
    - 'no (\w+ )?(damping|friction|drag|field|force|loss)|off\b|vanish|zero(?!-)|only\b|dominat|small\b|large\b|limit'
  # The step is an operation that loses nothing.
  operated:
    - '(differentiat|integrat|substitut|insert|eliminat|combin)(ing|es)\b'
  # It is taken in one case of several.
  special:
    - 'un(damped|driven|forced|perturbed)|\w{4,}less\b|ideal|case|free\b|vacuum|homogeneous|constant|uniform|simpl|if\b|when\b'
  vanishes:
    - 'vanish|zero|changes? sign|threshold|critical|only (below|above|when|if|for)|onset|marginal|exceeds?|stops'
    - 'cut-?off|root|node|inversion|turning point'
  extreme:
    - '(max|min|opt)\b|most (?!of)|slowest|highest|lowest|best\b|maxim|minim|extrem|peak|largest|smallest|greatest|least|optim|stationary|equilibri'
    - 'derivatives? (\w+ ){0,5}vanish|resonan|most probable|fastest'
  steady:
    - 'steady|stationary|equilibri|fixed point|terminal|at rest|long times|saturat|balance|settles? (at|to)'
  conserved:
    - 'conserv|constants? of (the )?motion|first integral|invariant'
  lagrangian:
    - 'lagrang'
  modulus:
    - 'modulus|absolute square|magnitude|amplitude|intensity|real part|imaginary part'
  discretised:
    - 'euler|discreti[sz]|finite[- ]difference|scheme|time[- ]?step|update|verlet|leap-?frog|integrator'
  # A particle is stepped in time, so v and a are the rates of its position.
  integrated:
    - 'euler|verlet|leap-?frog|taylor|velocit'
  second_order:
    - 'verlet|taylor'
  eigenproblem:
    - 'eigen|schr\S{1,6}inger'
  convolved:
    - 'convol'
  averaged:
    - 'averag|mean\b|interpolat|midpoint'
  glossed:
    - 'where|with'
  linearised:
    - 'jacobi|lineari[sz]|stability matrix|community matrix'
  differentiated:
    - 'differentiat|derivative of'
  characteristic:
    - 'characteristic|eigenvalue|secular'
  at_rest:
    - 'from rest|at rest'
  # The rates move things from one pool to another.
  compartments:
    - 'compartment|susceptible|mass[- ]action|conservation of|total population'
  # A number is not the value of a formula.
  observed:
    - 'measur|observ|experiment|fit(s|ted|ting)?\b|simulat|numerical|literature|reported|actual|real\b|typical'
    - 'compared|accepted|tabulated|data\b|estimat|\[\d'
  # A table's values come from the paper's formulae.
  calculated:
    - 'calculat|comput|predict|derived|theor|design|parameters'
  # A value belongs to one run among several.
  other_case:
    - 'if\b|when\b|for (example|instance)|instead|increas|decreas|reduc|rais|lower|chang|var(y|ied)|except|case|fig'
  # The paper has a system of units of its own.
  own_units:
    - '(natural|atomic|geometri\w+|planck|lattice|gaussian|cgs|reduced|code) units|units (in which|where|such that)'
    - 'non-?dimensionali[sz]|rescal|(dimensionless|non-?dimensional|scaled) (equation|form|variable|unit|system|model)'
  # From here on, the same letters are the scaled quantities.
  relettered:
    - '(drop|omit|suppress|remov)\w* (the |all )?(prime|tilde|bar|hat|star|asterisk)'
    - '(primes?|tildes?|bars?|hats?|stars?|asterisks?|the \S+) (ha(s|ve) been|are|were) (dropped|omitted|suppressed)'
  # These quantities have lost their units.
  scaled:
    - 'units of'
    - 'non-?dimensional|dimensionless|(re)?scaled|normali[sz]ed|reduced (?!planck|mass)|relative'
