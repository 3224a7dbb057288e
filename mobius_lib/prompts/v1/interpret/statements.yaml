# How sentences are read. Each phrase is a regular expression, matched from the start of a word, in any case, against
# the text as a reader sees it: no dollar signs, and Greek letters as themselves.
phrases:
  # Figures and tables
  loan: ['(as|same as|those|that|ones?|identical to|like|unchanged from)( (used|given|shown))?( (in|of|for|from))?( panel)?',
    '(parameters?|values|conditions|settings)\b[^.;]{0,50}\b(in|of|from|for|as|see|to produce)']
  previous_figure: ['(as|those|that) (\w+ )?(in|of|for) the (previous|preceding|last) fig', '(for|with) the same (parameters|values)(?! (as|of|used|that)\b)']
  shown_in: [results?\b, shows?\b, shown, compare]
  presents: ['shows?\b', shown, plot, present, illustrat, depict, display, 'we\b', result, zeigt, muestra, montre]
  results: [simulat, 'solutions?\b', numeric, integrat]
  whole_figure: ['otherwise (identical|the same)', '(in|for) (all|both|each|every)', '(other|all|remaining|common|fixed|model) (\w+ )?(parameter|value|sets?\b)', throughout]
  # In a caption, after its last panel.
  shared_values: ['^(the )?(\w+ )?parameters?\b', '^(the )?(initial|starting) (conditions?|values?|states?)', '^(here|everywhere)\b', '^we (set|use|take|fix|choose|chose|have)']
  replication: ['(replicat|reproduc)\w+ (of )?(the |their )?(\w+ )?(results?|fig\w*|work|study|paper|article|model|simulations?) (\d+ )?(of|in|from|by|\d)', '\[re\] ', 'our (replication|reimplementation)']
  their_figure: [original, their, 'his', 'her', supplementary, 'ref\.? ?\[?\d+\]?,']
  of_another_work: ['(of|in|from|by) (refs?\b|\[\d|the (original|supplement)|(?!Sec|App|Tab|Fig|Eq)(?-i:[A-Z])\w+( et al| and (?-i:[A-Z])| &|,? \(?\d{4}))']

  # Stance. A clause runs from one `turn` to the next.
  turn: ['but\b', whereas, 'while\b', however, 'instead\b(?! of)', '(?<=;) ', '(?<=:) ', '(?<=, )(and |so )?(here |now |then |finally )?we\b',
    'and (here |now |then |finally )?we\b', 'and then\b', '(?<=, )so\b', 'before settling']
  denial: ['not\b(?! only| (too|very|much) | (\w+ ){1,2}until)', 'never\b', 'neither\b', 'nor\b', 'no longer', 'rather than', 'instead of', 'unlike\b',
    "\\w+n't\\b", 'cannot\b', 'none of', 'nicht\b', 'as opposed to']
  denial_ends: ['(for|when|where|if|so|because|since|with|using|once|unless|although|and|until|even)\b']
  counterfactual: ['would\b(?! (\w+ )?(like|wish|want|prefer))', '^(had|were) (we|the|it|§)', 'if (\w+ ){0,3}had\b']
  hypothetical: ['if\b(?! (not|unless))', 'in the (\w+ )?limit', 'limiting case', 'special case', '(near|around|beyond|close to) (?=§)', 'e\.g\.', 'could\b', 'might\b',
    'wenn\b', 'falls (der|die|das|wir|man)\b', 'lorsque']
  # In a sentence that cites a figure, these suppose nothing.
  proposal: ['if,? (\w+,? )?we\b', 'if (?=§)']
  # Beside a zero, these make it a limiting case in passing.
  limit_case: ['when', 'the choice', 'in the case( of| where)?', 'i\.e\.,?( when)?']
  reduction: ['reduces? to', recover, 'gives the (classical|usual|standard|familiar)', simplifies]
  tentative: ['(first|initial|early|earlier|rough|crude|naive|preliminary|provisional|starting|trial) (guess|estimate|attempt|try|trial|draft|version|fit)', 'a trial (with|at)',
    '(at first|originally|previously|formerly),? (we|I|it|the)\b', 'we (first|originally|initially|previously|had) (tried|guessed|assumed|believed|thought|estimated|planned|intended)',
    'we (originally|had) (used|took|set|chose)', '(was|were) (originally|at first|previously) ', '(mis(print|typ|stat|quot)ed|erroneous|incorrect|wrong|old|outdated|obsolete)(ly)? (value|as|given|printed|stated|quoted)']
  given_up: ['(was|were|is|are|been) (\w+ )?(abandoned|rejected|discarded|dropped in|withdrawn|superseded|ruled out|given up|a misprint|a typo|a mistake|in error|wrong|incorrect)',
    '(proved|turned out|proves|turns out)( to be)? (too|wrong|incorrect|unrealistic|inadequate|unsuitable)', 'we (\w+ )?(abandon|reject|discard|withdr[ae]w)\w* (it|this|that)',
    'did not (fit|work|match)', '(gave|gives) a (poor|bad) fit', 'failed to (fit|match|reproduce)']
  # What is discarded beside these is the start of a run, and no value.
  transient: [transient, 'burn-?in', 'warm-?up', 'spin-?up', equilibration, 'the (first|initial) (half|\S+ (\w+ )?(cycles|periods|steps|iterat|points|samples|time units|seconds|m?s\b))']
  other_values: ['(larger|smaller|higher|lower|greater|other) (values|ones|choices)']
  retraction: ['(this|that|these|those|it|the former)\b[^.;$\d]{0,40}\b(abandoned|rejected|discarded|withdrawn|superseded|ruled out|misprint|mistake|wrong|incorrect|(proved|turned out|was)( to be)? too|did not (fit|work|match)|poor fit)']
  replaces: ['final (choice|value) (is|was)', 'we prefer', 'from (here|now) on', henceforth, hereafter, 'corrected', 'revised', 'recalibrat', 'remeasur', 'we (finally|therefore now) (use|take|adopt|set)', 'settl(ed|ing) on', 'the (correct|true|actual|updated) value']
  replaces_after: ['from (here|now) on', henceforth, hereafter, '^,? ?instead\b(?! of)', 'which we (now )?(use|adopt|keep|take)', 'is the (one|value) (that )?(we )?(use|adopt)', 'in what follows', 'use (this|that) (value|one)']
  corrects: ['but\b', however, actually, 'in fact', '(and|we|was|but) later\b', 'ours?\b', 'should (read|be|have been)', erratum, 'added in proof', 'we (find|found|measure)']
  case: ['(from|to) $', '(for|with|when|at|if|between|case|using|run|(chang|vary|increas|decreas|sett|tak)ing)( [^.,;]{0,25})? ?$', '^(for|with|when|at|if)\b', '(second|third|another|other|next|then|also|now|alternatively)\b']
  changed_from: ['(?<!ly )(increas|decreas|rais|lower|reduc|chang)\w*( \S+){0,5} from', 'chang(e|ed|ing)']
  case_names: [case, set, scenario, example, experiment, run, configuration, model, orbit, trajectory, regime, trial, simulation]
  column_names: ['(fig|case|parameter|symbol|quantity|variable|name|run|method|model)']
  value_column: ['(\w+ )?values?\b', default, baseline, formula, expression]
  a_figure: [fig]
  # Beside these, a letter's number is no constant of a model, unless the model calls it so too.
  counted: ['((grid|mesh|data|time|sample|interior) ?-?)?(points|steps|nodes|intervals|iterations|samples|runs|trials|reali[sz]ations|replicates|repetitions|bins|clusters|terms|fold)\b']
  critical_at: ['(critical (value|point)|bifurcat\w+|threshold value|onset|transition|(un)?stable)( \w+){0,3} (at|is|for|above|below)', 'order of (convergence|accuracy) is']
  illustration: ['for (example|instance)', 'say\b']
  corrected_to: ['but [^.;]{0,40}\b(it|this) (to be|is|was)', '(changed|raised|lowered|reduced|increased) (it|this) to', '^,? ?but( rather)?', 'should (read|be|have been)', '(corrected|revised|amended|updated) (\w+ )?to', 'replaced (it )?(by|with)', 'a misprint for']
  others: ['(earlier|previous|prior|other) (work|stud(y|ies)|papers?|authors?)']
  # These credit others only after a sentence that names a work.
  their_doing: ['they (use|used|took|start|started|release|released|ran|chose)\b']
  a_work: ['et al', 'refs?\b', '\[\d', '\(?(19|20)\d\d\)', authors, 'stud(y|ies)', 'papers?\b', '(?-i:[A-Z][a-z]+ (and|&) [A-Z][a-z]+)', '(earlier|previous|prior) work']
  adopts_too: ['we (also |too |will |shall )?(adopt|keep|follow|retain|do the same)', '(as|like|following|same as) (in )?(the )?(earlier|previous|prior)',
    'we (also |too |will |shall )?(use|used|take|choose|chose) (here|too|them|these|those|the same|his|her|their)',
    '(these|those|same) (\w+ )?(values|parameters) (\w+ ){0,2}(used|adopted|chosen)', 'which (are|is|were|we) (also )?(use|used|adopt)',
    '(classic|standard|canonical|usual|original)\w* (\w+ )?(values|parameters|choice)', 'and so do we', 'as (\w+ )?(in|by) the original']
  adopted: ['now (let|take|set)\b', 'in (these |this |such )?(\w+ )?units', 'we (\w+ )?(use|used|take|took|set|choose|chose|fix|fixed|adopt|select|assume|consider)', throughout, unless (otherwise|stated), 'parameters?\b',
    fixed at, '(is|are|was|were) (chosen|set|fixed|taken)', held constant, 'base(line)? (case|values)', default, simulat, 'here\b', 'our\b',
    wir (wählen|setzen|verwenden), usamos, tomamos, utiliza, parámetros, parâmetros, paramètres, on (prend|choisit), parametri, 取, 参数]
  adopted_after: ['(is|are|was|were) (chosen|used|adopted|held)', throughout]
  # Between "k is the stiffness" and its number.
  described_as: ['(set|fixed|take|taken|chosen?|assumed?|kept|held|estimated?) (\w+ ){0,2}(to be|to|as|at)( about)?', 'equals?( to)?', 'value (of|is)',
    '(which|and|that|here) (is|was)( about)?']
  # A symbol beside these stands in a sentence, and in no row of a table.
  link_words: [is, are, was, were, be, been, has, have, and, or, to, at, by, from, with, than, as, the, an, when, after, over, between, about, 'figs?', figure, table, eq, equation, section]
  leading_words: ['(the|of|for|in|on|with|and|or|that|to|a|an|by|where|when|if)\b']
  relative_to: ['(above|below|over|under|warmer|hotter|cooler|colder|higher|lower|relative to|in excess)\b']

  # Rows and columns of tables
  bounds: ['[lu]\.?b\b', '(lower|upper) ?(bound|limit)?', 'min(imum|\.)?\b', 'max(imum|\.)?\b', 'range\b', 'bounds?\b', 'priors?\b', 'guess', '(2\.5|97\.5) ?%', '(?-i:CI)\b', 'std\b', 'error', '(?-i:S[ED]M?)\b', 'p[- ]value', uncertaint]
  # Under these a number says how much a parameter matters, and is not its value.
  statistics: ['^performance$', 'sensitivit(y|ies)$', 'sensitivity (ind|coeff)', 'elasticit(y|ies) ind', 'PRCC', 'correlation( coefficient)?s?$', sobol]
  # Beside these, r, p and n are a test's.
  tests: [pearson, spearman, 't-test', anova, wilcoxon, 'mann.whitney', 'p(-value)? ?[<≤] ?(0?\.0[015]|10⁻)', 'statistically significant', 'significant\w* (\w+ )?\(p']
  never_in_kelvin_or_newtons: [capacity, coefficient, 'constant$', number, population, size, coupling, stiffness, modulus, gain, count]
  baseline: ['base(line)?\b', median, 'estimate\b', 'best.fit', default, nominal, reference, standard, 'this (work|paper|study)', 'used\b', 'ours?\b', replicat, 'present\b']

  # Starts
  start: ['initial(?! (transients?|periods?|phase|rise|stages?|step size|guess)\b)', 'seed(\w* (\w+ ){0,3}with| of| value|(?= \())', 'initiated (with|at|from)', 'introduc\w+(?=[^.;]{0,60} into [^.;]{0,20}susceptible)', 'constant history', inoculated, '(is|are) placed at', '(start|begin|began)(?!\w* (by )?(writing|looking|considering|deriving|defining|studying|solving|(our|the|this) (analysis|discussion|study|paper|section)))', releas, launch, 'at (time )?(t|t_\{0\}|τ) ?= ?0(?![.,]?\d)', 'at time zero', 'at first\b', 'at the outset', displaced, pulled, pushed, dropped, thrown,
    'fire[ds] (it|at|from|with|hor|vert)', 'kicked', tossed, 'stretched (by|to)', 'filled (to|with)', 'rolls off', 'first charged', 'is (served|shot|twisted|spinning)', 'projected (at|with|from|up|hor|vert)', 'let go', 'set (in motion|going|off|swinging|spinning)', 'sets? (off|out)', 'leaves (the|a|from)', 'is (given(?! (by|as|in|to|for|below|above|here|a (fixed|weight))\b|[,.:])|struck|hit|drawn aside|charged to|spun up)', 'central (?=dens|press)', '(solution|trajector|orbit)\w* (\w+ )?(from|through)( the point)?(?= \()', 'from rest\b',
    awal, początkow, '(?-i:I\.?C\.?s?)\b', anfang, anfäng, losgelassen, inicial, inizial, départ, lâché, suelta, 初始, начальн]
  start_after: ['(at|when|for) (time )?[tτ] ?= ?0(?![.,]?\d)', initially, 'at (first|the (start|beginning|outset))', 'as (the |our )?(initial|starting) ', 'to (begin|start) with', 'and (then )?(the \w+ )?(is )?(released|let go)', 'when (it is )?released', 'when we start']
  start_value: ['(start|begin|initiali[sz]|initiat|seed)\w* (out |off )?(at|from|with|to)', 'initial (conditions|values) (\w+ ){0,3}(to|at|are|were)',
    '(initially|at first)( set to| at| is| equals?( to)?)?']
  start_list: ['(initial|starting) (\w+ )?\w+s(:| (\w+ ){0,3}(are|were|of|to|as|be)(,? respectively,?)?:?)?']
  # Before a count in words. What is released or launched is not counted so.
  counted_start: [initial, start, begin, began, seed, introduc, 'at (time|first|the outset|[tτ] ?= ?0)', inoculat, inicial]
  start_table: ['initial (conditions?|values?|states?)']
  start_noun: ['(initial|starting)( (value|condition|state|population|number|density|size|point|x)s?\b.*)?$', seed, '(constant )?history']
  start_place: ['(start|releas|begin|launch|drop)\w*\b[^.;$]{0,30}\b(at|from)']
  remainder: ['otherwise', 'every(body|one) else', '(all )?(the )?others?\b', 'the (rest|remainder)', 'remaining', '(fully|completely|entirely|wholly|totally) susceptible']
  other_tuple: ['in\b', '(near|around|close to)( \w+){0,2}', '(methods?|works?|stud(y|ies)|refs?\.?|al\.|literature)', '(drawn|sampled|uniform|random|distributed|interval|range)\w*( \w+){0,3}', '(with|and|where|which|giving) (the )?(?!veloc|speed|position|point|initial|start|state)[a-z]{4,}( [a-z]+){0,2}']
  other_origin: ['from the (?!origin|equilibrium|vertical|horizon|ground|floor|cent|rest|lowest|down)\w']
  later: ['(evolv|tend|spiral|relax|decay|flow)\w* (\w+ )?(to|towards?)\b', until, reach, 'ends?\b', final, settl, converg, arriv, approach, stops?\b, 'then\b(?! (is )?(releas|let go))', 'after\b', 'later\b', 'comes? to', lands?\b, 'bis\b', 'with the (constants|parameters)']
  not_a_start: [reproduct, natural, frequenc, equilibri, ambient, resonan, fixed point, 'rest (length|position)', unstretched, eigen, steady, 'drive|driving|forcing']

  # Random draws. These have no groups.
  drawn: ['∼(?= ?[N𝒩U𝒰][(\[])', 'drawn\b', 'sampled\b', '(?:\w+ly )?distributed', '(?:chosen|selected|picked|taken|initiali[sz]ed|assigned) (?:\w+ly|at random|from)', 'follows? an?\b', 'random(?:ly)?\b']
  centre: [mean, 'cent(?:er|re)e?d?']
  width: [standard deviation, 'half-width', width]
  variance: [variance]

  # Spans
  preface: [abstract, introduction, background]
  running: [integrat, simulat, 'run(s|ning)?\b', 'ran\b', follow, evolv, 'solv', iterat, propagat, advanc, comput, 'record', 'track', 'observ', 'watch', continu, 'plot', 'shown?s?\b', 'trajector', 'perform', 'time (span|interval|series)',
    'we take \S+ (time )?steps', 'calculat', integr, simula, berechn]
  solving: [integrat, solv, 'start(s|ing)?\b', 'begin', 'run from', 'runs? from', 'follow\w* (\w+ ){0,3}from', evolv]
  viewing: [plot, 'show', average, sample, record, discard]
  until: ['and (ends|stops|finishes) at', '(until|till|up to|through to|out to|as far as)( (a |the )?(final )?times?( of)?)?', '(integrat|simulat|run|ran|follow|evolv|solv|iterat|continu|propagat|advanc)\w*\b[^.;]{0,50}\bto( time)?',
    '(run|simulation|integration|calculation) (ends|stops|finishes|terminates|is stopped) at', '(final|end) (\w+ )?time( of| is|,)?', 'bis( zu)?', hasta, até, "jusqu'à", fino a]
  run_length: ['(simulat|integrat|run|ran|follow|evolv|propagat|advanc|solv|record|comput|track|observ|watch|continu|plot|shown|results)\w*\b[^.;]{0,60}\b(for|over|during|up to|until|till|through)( (a|the) (total|duration|time|period|span)( time)? of)?( the (first|next)| an?)?( about)?',
    '(total|final|end|simulation|integration|simulated) (time|duration|span)( is| was| of)*', 'lasts?', 'lasting',
    '(simulation|run|integration|calculation)s? (covers?|covered|spans?|spanned|lasted|of|(is|was|are|were)(?= $))',
    '(durante|pendant|während|für|hasta|até|bis|selama)', '(integra|simula)\w* (\w+ )?(por|per|pour|über)',
    '(t[ie]+mpo (total|final|de simula)|durée|simulationszeit|gesamtzeit)[^.;\d]{0,30}', '(during|over|for|shows?) the first',
    '(stop|end|terminat|halt)\w* (\w+ ){0,2}after', 'we simulated?( a total of)?']
  shown_over: ['(?<!averaged )(?<!average )(over|during)( the first| a (period|span|time) of)?']
  at_times: ['(at|for) times?']
  machine_time: ['(execution|cpu|wall.clock|processor|comput(ing|er|ation(al)?)) times? (of [^.;]{0,40})?(is|was|were|of)\b', '(takes?|took) (\w+ ){0,2}\d[^.;]{0,20} to (run|complete|finish|execute)']
  total_time: ['(total|final|end|maximum|simulation|integration|run) (simulation |integration )?time', 'duration of (the )?(run|simulation)', time (span|horizon), simulation (horizon|length|duration)]
  final: [final, 'end\b', maximum]
  run_after: ['(is|are|was|were) (simulated|computed|integrated|followed|run|shown|plotted)', '(the (run|simulation|integration)) (is stopped|ends|stops)']
  time_units: [time units, units of time, zeiteinheiten, unidades de t]
  solved_on: ['((integrat|solv|simulat)\w* (\w+ ){0,3}(on|over)( the interval)?|time (interval|span|range)( is| of)?) \[',
    '(problems?|equations?|systems?|solutions?|odes?|ivps?) (\w+ ){0,3}(on|over|in) the interval \[']
  time_word: ['times?( steps| points)?( (ranging |going |runs |ranges )?(from|between|interval|range))?( \[)?']
  iterations: ['(\w+[ -])?(iterations?|iterates|steps|generations|kicks)\b', timesteps, schritte, pasos, passos]
  increments: ['(steps?|increments?|intervals)( size)? of']
  step_size: ['steps,?( each)? of( (size|length|width))?', '(step( size| length)?|time-?step|increment)( of| is| was|,)?']
  cycles: ['((full|complete|whole|natural|orbital|driv\w+|forcing|oscillation) ){0,2}(periods?|cycles?|oscillations?|revolutions?|orbits?|swings?)\b',
    '(time constants?|lifetimes?|half-lives|(relaxation|decay|damping) times?)\b']
  not_a_span: ['(discard|skip|ignor|drop|remov|exclud|omit)\w* (\w+ ){0,2}', '(last|final|every|after|within|each|than|about|of these|represents)', 'transient of']

  # Events
  stop: ['(until|till|(stop|terminat|halt|end)\w* (\w+ ){0,3}(when|once|where|as soon as)) [^.;,]{0,60}?(?=(hits?|lands?|strikes?|returns?|reach(es)?|vanish(es)?|touch(es)?|(falls?|drops?) (back )?(to|below)|comes to rest|becomes|is empty|exceeds)\b)',
    '(stop|terminat|halt|end)\w* (\w+ ){0,3}(when|once|where|as soon as) ']
  impact: ['collisions? with the (floor|ground|wall)', '(velocity|speed) (changes|is changed) (as|by|according)', 'bounc(es|ing|e)\b', rebound, '(at|on|after|upon) (each|every) (impact|collision|contact)', '(velocity|speed|momentum) (is |are )?(\w+ly )?(revers|changes sign|flips)', 'reverses (its|the) (velocity|direction)',
    '(collides?|hits|strikes|meets|is reflected (at|by|from|off))\b[^.;]{0,30}\b(wall|floor|ground|table|plate|stop)\b[^.;]*(elastic|revers|restitution|loses|keeps|retains)', '(rigid|hard|elastic|reflecting) (wall|floor|stop) (at|stands|is placed)',
    coefficient of restitution]
  ground: ['(ground|floor|lands?)\b']
  located: ['(at|reaches|when|whenever|time)( the \w+( at)?)?( (a )?height( of)?)?']
  scaled_by: ['(multiplied|scaled) by( a factor( of)?)?', '(by|with) (a|the) factor( of)?', 'restitution( coefficient)?( is| of|,)?']
  vanishing: [zero, vanish, empty]
  halting: ['to (rest|a stop|a halt)']
  restitution: [restitution]
  loses: ['los(es|ing|t)', 'dissipates', '(reduced|falls|drops|decreases) by']
  elastic: ['(?<!in)elastic', without (any )?loss, 'no loss', 'same speed', 'speed (is )?unchanged', 'velocity (is )?(simply )?revers\w+(?! and (mult|scal|reduc))']
  when: ['when(ever)?\b', 'if\b', 'once\b', (each|every) time, as soon as, 'on reaching', 'wenn\b', cuando, quando, lorsque]
  reset: ['resets?\b', 'fires\b.*\breturns? to', '(spikes|fires)( \w+){0,3} when', 'jumps? (back )?to', 'set back', 'is (then )?(set|returned) to', 'returns? (at once|instantly) to', 'is (emptied|refilled|discharged)']
  rule_heading: ['rules?\b', reset, update]
  reset_to: ['(cuts|raises|lowers|reduces|brings|takes) \S+ (down |up )?to', '(reset|set|returns?|returned|jumps?|drops?|falls?|rises?|raised|lowered|reduced|increased|decreased|changed?s?|switche[sd]|cut|stepped|steps|turned (up|down))( (\w+ly|back|up|down|at once))? to', becomes]
  change: ['not (\w+ ){1,2}until', '(runs?|flows?|works?) only until', '(cuts|raises|lowers|reduces) \S+ to', '(switch|turn|shut)\w* (\w+ ){0,3}(on|off|down|up)\b', 'switche[sd]', '(is|are|was|were|be) (\w+ly |then )?(removed|withdrawn|stopped|cut|doubled|halved|tripled|reversed|raised|lowered|reduced|increased|decreased|changed|applied|added|injected|opened|closed|connected|disconnected|kicked|given|administered|set to|stepped|ramped|varied|released from|harvested|deployed)',
    'we (then )?(remove|double|halve|reverse|raise|lower|reduce|increase|change|apply|add|inject|open|close|cut)\b', '(doubles|halves|triples|ceases|jumps|opens|closes|burns out|cuts out|kicks in|acts|receives)\b', '(force|drive|source|input|supply|current|heating|thrust|pump|engine|inflow|infusion) (stops|ends|starts|begins|lasts|is (on|off))',
    '(drops|falls|rises|changes) (\w+ly )(to|from)', '(drops|falls) to zero at', 'changes (from|to|sign)']
  not_until: ['not (\w+ ){1,2}until']
  gradual: [gradual, slowly, 'ramp', linearly, steadily, smoothly]
  report: [reach, sampled, 'sav(e|ed)\b', stored, output, 'repeats', want, 'has\b', 'have\b', 'had\b', settl, 'peaks?\b', 'find', found, 'we (see|get|obtain|measure|note)', 'measured', 'remains?\b', 'still\b', 'almost', 'about\b', 'only\b',
    '(is|are|was|were) (?!\w+(ed|en|ut|wn)\b)', 'equals?\b', 'becomes?\b', 'appears?\b', 'around\b', 'error', 'passes', 'crosses', 'returns', 'comes to rest']
  reasoning: ['note that', '(should|must) be (less|greater|smaller|larger)', exist, occurs, 'we (see|find|note|have|get|can)', 'shows?\b', implies, 'means\b', 'so that', therefore, 'holds\b', valid]
  floor: ['(is|are|was|were) (bounded from below at|(clipped|truncated) (at|to) zero|not allowed to (become|be|go) negative)']
  conditional: ['is then (replaced|removed|added)', '(weight|load) is (added|removed)', '(half|twice|double) (of )?(that|this)\b(?! of)', 'is disconnected', 'second\b[^.;]{0,30} is (attached|connected|added)',
    whenever, as soon as, '(each|every) time\b(?![- ]?step)', '^(when|once) [^,]{0,40}\b(reach|exceed|pass|fall|drop|ris|hit|cross)', 'cannot (move|go|exceed|pass|fall|rise)', overflow, 'then (double|halve|triple)', 'alternates',
    'in the \w+(th|rd|nd) (second|minute|hour)', '(once|twice) (a|an|per|every) (second|minute|hour|day|week|month|year|period|cycle)', '(every|each) (second|minute|hour|day|week|month|year|morning|night)\b']
  afterwards: [after which, afterwards?, thereafter, from then on, after that, 'before (that|then)', otherwise]
  sudden: [suddenly, 'during the (run|simulation)', abruptly, halfway, midway, partway, 'after (a while|some time)', 'later\b(?! (in|on in|section))', '(when|once|whenever|as soon as)\b[^.;,]{0,50}\b(reaches|exceeds|falls below|drops below|rises above|passes)']
  onward: ['(from|after|beyond)( (the )?time)?']
  moment: ['(at|after|from|when|between|until|till|before|every|each|on|for the first|during the first|for)( (the )?(time|instant|day))?( of)?']
  day: ['(day|time)']
  later_on: [later, 'after (the )?(start|release|launch)', 'into the run']
  every: [every, each]
  deadline: ['(until|till|before|for the first|during the first|for)( (the )?time)?']
  lasting: [acts, 'is on\b', applied, lasts, 'only', 'zero', vanish, burns, 'switched on']
  stepped_by: ['by', '(dose|kick|bolus|jump|increment) of']
  is_added: ['(is|are) (added|injected|removed|harvested|given)']
  lessens: [reduc, decreas, lower, remov, harvest, 'drops?\b', 'falls?\b', 'cut\b']

  # Captions
  held_at: ['(at|for) \$?\d']
  several: ['(different|various|several|selected|increasing|a range of|a number of( different)?)( (values|choices|sets)( of)?| (initial|parameter))']
  varied: ['(different|various|several|varying|increasing) (?=\S{1,8} values)', '(is|was) varied']
  numerics: ['(cpu|run|execution|comput\w+|wall.clock)[ -]?times?', 'convergence (rate|plot|stud|test|of)', 'errors?\b(?! bars)', 'stability (plot|region)', residual]
  model_noun: ['(model|system|equation|oscillator|map|circuit|network|attractor)s?\b']
  curve_style: ['(solid|dash|dot|thick|thin|black|blue|red|green|orange|purple|magenta|cyan|yellow|gr[ae]y)(ed|ted)?\b']
  in_time: ['time (series|course|evolution|trace|histor)', '(over|in|with|against|versus|function of) time', '(temporal )?(evolution|dynamics) of', '\w\(t\)',
    '(motion|oscillations?|response|transient|relaxation|trajector(y|ies))\b']
  absence: ['(without|(with|there is|there was) (no|zero)|in the absence of|neglecting|ignoring|we (neglect|ignore)|(?<=\()no|^no)( any| the| an?)?']
  decision: ['we (neglect|ignore|double|halve)\b', 'we (simulate|run|set)\b.*\b(zero|without|un(damped|forced|driven))', '(is|was|are|were) (neglected|ignored|set to zero)',
    'we (consider|study|assume) (\w+ ){0,3}(without|un(damped|forced|driven))', '^(there (is|was) )?no (external|applied|injected) ']
  comparison: ['with (and|or) without', 'without (\w+ ){0,3}and with\b', 'with (\w+ ){1,3}(\(\w+( \w+)?\) )?and without', 'compar', '(damped|driven|forced) and un', 'un(damped|driven|forced) and']
  damping: [damp, friction, 'drag\b', air resistance, dissipat]
  drive: ['driv(e|ing)', forcing, external force]
  scaled: [dimensionless, 'non-?dimensional', '(re)?scaled', 'normali[sz]ed', reduced]
  against: ['as (a )?functions? of', 'versus', 'vs\b\.?', '(plotted )?against', 'in dependence on', 'en función de', 'en fonction de']

  # In what a symbol is called
  quantity: ['\w+(ity|ities|[ae]nc(e|y|ie)|[ts]ion|ment|ure|tude|ness|th|ung|[hk]eit|ción|dade?|ité|ità|ção|[ae]nte?|ential)s?',
    '(rate|time|mass(e|a)?|speed|charge|energ(y|ie)|force|field|flux|flow|(wave)?number|index|indice|ratio|factor|parameter|angle|phase)s?',
    '(period|delay|radi(us|i)|diameter|height|weight|size|scale|area|volume|voltage|power|heat|work|torque|moment(um|a)|spin)s?',
    '(damping|coupling|forcing|spacing|detuning|splitting|hopping|drag|lift|drive|input|output|source|signal|noise|bias|gain|load)s?',
    '(threshold|level|coordinate|variable|vector|matrix|operator|modulus|stress|strain|shear|slope|offset|shift|spread|step|life)s?',
    '(axis|profile|order|degree|mean|average|dose|yield|cost|price|count|species|prey|predator|individual|cell|biomass|entropy)s?']
  position: [position, displacement, location, distance, height, altitude, extension, coordinate, separation, elongation, auslenkung]
  velocity: [velocit, speed, geschwindigkeit, vitesse, velocidad]
  angle: [angle, angular (position|displacement), winkel, ángulo, ângulo, angolo]
  upright: [height, altitude, vertical, elevation]
  downward: [depth, downward, 'distance (fallen|below)', 'fall(en)? distance']
  difference: [excess, differen, 'rise\b', anomaly, deviation, 'change\b', increment, 'above\b']
  head_count: ['population( size)?$', 'carrying capacity', 'number of (individuals|people|cells|particles|agents)']
  strength: [coefficient, constant, strength, amplitude, intensity, 'rate\b', parameter, gain]
  step: ['(time|integration) ?-?step', 'step( |-)?(size|length)', '^step$']
  step_count: ['number of (time ?-?)?(steps|iterations)']
  period: ['period\b']
  threshold: [threshold]
  history: ['t ?[≤<] ?0', history, '[tsθ] ?∈ ?\[ ?[-−]', '[≤<] ?t ?[≤<] ?0']
  rising: [expanding, expansion, growing, increasing, rising, outward, outgoing, 'positive (root|branch|sign)']
  falling: [contracting, collaps, shrinking, decreasing, falling, draining, drains, inward, infalling, 'negative (root|branch|sign)']
  time: ['^(\w+ )?time\b(?! ?(step|constant|delay))', '^t$', '^(days|years|hours)$', '^(zeit|tiempo|tempo|temps)\b']
  excursion: [amplitude, 'initial\b', stretch, deflection, compression, depth]
  own_time: ['^((driv\w+|forcing|oscillation|orbital|natural) )?period( of (the )?(driv|forc|motion|oscill|orbit|pendul)\w*)?$', time, lifetime]
  launch: [launch, initial, elevation, projection, firing]
  lifetime: [half-lives, time constant, lifetime, '(relaxation|decay|damping) time']
  noise: [noise, 'random (force|variable|number|term|kick|process|field|perturbation)', stochastic, wiener, langevin force, fluctuating, normally distributed, 'gaussian (white|random|variable|process)', rauschen, ruido, ruído, bruit]
  noise_size: [strength, intensity, amplitude, level, variance, deviation, magnitude, coefficient, factor, scale, parameter, 'time\b']
  uniform: [uniform]
  stratonovich: [stratonovich]
  all_parameters: ['(all|other|remaining) (\w+ ){0,2}(parameters|constants|rates|coefficients) (\w+ ){0,4}(to|at|are|were|equal|be)']
  unit_sized: ['(?<!per )(?<!each )(?<!the )unit (mass|length|radius|stiffness|spring constant|amplitude|frequency|charge|density|inertia)']
  as_units: ['as (the |our )?(natural |basic |fundamental )?units(?! (of|for))']
  all_alike: [both, each, equal, identical, 'all\b']
  light: [laser, láser, 'light\b', licht, lumière, 'luz\b', 'luce\b']
  natural_units: [natural units]
  atomic_units: [atomic units, hartree units]

# In these tables the first key that fits is taken.
start_states:
  rest: ['(?<!transition )(?<!transitions )from rest', at rest, '(velocity|speed|velocities) (is|was|are|being) (initially )?zero', '(?<!non-)(zero|no|without( any)?|vanishing) initial (angular )?(velocit|speed)', '(with (zero|no)|without( any)?) (angular )?(velocity|speed)', 'without (a )?push', 'let go', '(is|was|are) dropped',
    '(initially|at first) (stationary|motionless|still)', 'from a standstill', 'and (then )?(is )?released(?! (with|at))', aus der ruhe, in ruhe, reposo, repouso, 'repos\b', sans vitesse, da ferm, quiete, 静止, покоя]
  origin: ['(?<!distance )(?<!distances )(?<!away )(?<!far )(?<!point )(?<!equilibrium )(?<!centred )(?<!centered )(at|from|leaves) the origin\b', '(from|at) (the )?ground\b(?![- ]state)( level)?']
  equilibrium: ['hangs (straight down|vertically)', '(at|through|in|(starts?|begins?|released|rest) from) (its |the )?(equilibrium|rest position|lowest point|natural length)', 'initially (unstretched|undisplaced|relaxed)']
  zero: ['(zero|null|vanishing|homogeneous) initial (conditions|state|values)', 'initial (conditions|values) (are |were )?(all )?(set to )?zero', '(all|both) (\w+ ){0,2}(start|begin) (at|from) zero',
    '(all|both) (\w+ ){0,3}(initiali[sz]ed (to|at|with)|initially( set to)?) (zero|silent|absent)']
  empty: [uncharged, discharged, 'empty\b', 'no (current|charge|drug|product)\b', '(start|begin)s? (at|from) zero', 'initially zero']
distributions:
  uniform: [uniform]
  normal: ['(?<!log-)normal', gaussian]
  lorentzian: [lorentz, cauchy]
headings:
  up: [straight up, vertically up]
  down: [straight down, vertically down]
  level: [horizontally]
directions:
  from-upright: ['(from|to|with|off) the (\w+ )?vertical']
  from-level: ['(above|from|to|with) the (horizon|ground)', elevation]
  left: ['left', backward, behind, short of, 'negative \S+[ -]direction', compress, '(?<!counter)(?<!anti)(?<!-)clockwise']
  inward: ['towards? (the |its )?(origin|equilibrium|cent(re|er))']
  down: ['down', 'below', falling, sinking, descending]
  up: ['up(wards?)?\b', rising, climbing, 'above', 'height', altitude, 'high\b', 'vertical']
  level: [horizontal]
  right: [right, forward]
crossings:
  '<=': ['(falls?|drops?|sinks?|decreases?) (back )?(to|below)', vanish(es)?, '(is|becomes) (less|smaller) than']
  '>=': ['exceeds?', 'rises (to|above)', '(is|becomes) (greater|larger) than']
  '=': ['reach(es|ing)?', 'cross(es)?', 'hits?', 'attains?', 'equals', 'returns? to', 'passes']
# What a constant is multiplied by, or whether it is switched.
changes:
  'off': ['off\b', 'shut', removed?\b, withdrawn, 'stop(s|ped)\b', ceases, disconnected, burns out, cuts? out, 'is cut\b(?! (to|by|in))', vanishes, 'zero\b', 'ends\b']
  '2': [doubl]
  '3': [tripl]
  '0.5': [halv, cut in half]
  '-1': [revers, changes sign]
  'on': ['(switch|turn)\w* (\w+ ){0,3}on\b', 'is on\b', 'applied', 'connected', 'kicks in', 'starts\b', 'begins\b']
absent_effects:
  damping: [undamped, frictionless, drag-free]
  noise: [noise-free, noiseless, 'deterministic (case|limit)']
  drive: [unforced, undriven, 'free (oscillation|vibration|decay)']
# What a figure plots against a constant.
measures:
  amplitude: [amplitude, resonance curve, frequency response]
  period: ['periods?\b']
  steady: ['steady[ -]state', equilibrium, stationary]
  mean: ['mean\b', average]
  max: ['(maximum|peak)\b']
figure_kinds:
  bifurcation: [bifurcation diagram, orbit diagram]
  diagram: [schematic, sketch, 'photo(graph)?s?\b', 'set-?up\b', apparatus, flow ?chart, '(block|circuit|free.body|force) diagram', '(?<!phase )(?<!time )diagram of', illustration, geometry of, screenshot, cartoon]
  section: ['poincar[eé] (section|map)', stroboscopic]
  spectrum: ['(power|fourier|frequency|amplitude) spectr']
  histogram: [histogram]
  phase: ['phase[ -](portrait|plot|plane|space)', attractor, 'trajector', 'orbits?\b']
  field: [contour, 'space-time', 'colou?r ?map', heat ?map]
  curve: [time (series|course|evolution|trace|plot|histor), evolution of, 'over time', profiles?, solution]

# What a unit measures, for a table whose caption says "times are in hours".
measured_in:
  m: [length, height, distance, radius, radii, diameter, width, depth, thickness, position, displacement, wavelength, amplitude]
  s: [time, time constant, period, duration, lifetime, delay, half-life, half-lives]
  kg: [mass, weight]
  K: [temperature]
  V: [voltage, potential]
  A: [current]
  'N': [force, tension, load]
  J: [energy, energies]
  W: [power]
  Hz: [frequency, frequencies, rate]
  m/s: [speed, velocity, velocities]
  N/m: [stiffness, spring constant]
  Ohm: [resistance]
  F: [capacitance]
  H: [inductance]
  Pa: [pressure, modulus, moduli]
  m3: [volume]
  C: [charge]
  deg: [angle]
# One quantity from another that the paper gives in its place, which `v` stands for.
conversions:
  - {called: ['(angular|circular) (frequency|velocity|speed)'], given: [frequency], value: 2*pi*v, unit: Hz}
  - {called: ['(angular|circular) (frequency|speed|velocity)'], given: [period], value: 2*pi/v, unit: s}
  - {called: ['^frequency'], given: [period], value: 1/v, unit: s}
  - {called: ['^period'], given: [frequency], value: 1/v, unit: Hz}
  - {called: [radius], given: [diameter], value: v/2, unit: m}
  - {called: ['(cross.section\w*|frontal) area'], given: [radius], value: pi*v**2, unit: m}
  - {called: ['(cross.section\w*|frontal) area'], given: [diameter], value: pi/4*v**2, unit: m}
  - {called: [diameter], given: [radius], value: 2*v, unit: m}
  - {called: ['(decay|elimination) (rate|constant)', rate constant], given: [half-life], value: log(2)/v, unit: s}
  - {called: ['(decay|elimination|relaxation) (rate|constant)'], given: [lifetime, time constant], value: 1/v, unit: s}
  - {called: [lifetime, time constant], given: [half-life], value: v/log(2), unit: s}
  - {called: ['(recovery|removal) rate', rate of recovery], given: ['(infectious|infective|recovery) (period|time|duration)'], value: 1/v, unit: s}
  - {called: ['(incubation|latency) rate'], given: ['(incubation|latent|latency) (period|time)'], value: 1/v, unit: s}
  - {called: ['^(natural )?(death|mortality) rate$'], given: [life expectancy, 'life ?span'], value: 1/v, unit: s}
  - {called: ['wave ?number'], given: [wavelength], value: 2*pi/v, unit: m}
# What these symbols are taken to be called, where a paper gives a number in words and never describes the symbol.
usual_meanings: {m: mass, l: length, L: length, g: gravitational acceleration, lambda: wavelength,
  N: population size, omega: angular frequency, omega_0: angular frequency, Omega: angular frequency, C_d: drag coefficient, C_D: drag coefficient}
# The same, by the unit of such a number.
usual_units: {R: Ohm, C: F, L: H, k: N/m, b: kg/s, c: kg/s, m: kg, rho: kg/m3, A: m2, P: W, eta: Pa.s, q: C, Q: C}
# What a compartment holds, where the paper never says.
usual_unknowns: {S: susceptible, E: exposed, I: infected, R: recovered}
# Other names of the quantities that papers most often give in words.
quantity_names:
  gravitational acceleration: '\w*gravit\w*(?<!gravity)(?<!gravitational)|gravedad|pesanteur|(erd|fall)beschleunigung|tyngde\w+|(acceleration (of|due to)|^) ?gravity$'
  population size: '^(total )?population( size)?$'
  spring constant: federkonstante|fjærkonstant\w*|constante (el[áa]stica|de raideur|del resorte|da mola)|raideur|konstanta pegas|costante elastica
  rest length: '(rest|natural|unstretched|equilibrium|relaxed) length|ruhelänge|longitud natural|longueur (à vide|au repos)'
  wavelength: 'wellenlänge|longitud de onda|comprimento de onda|longueur d.onde|lunghezza d.onda|bølgelengde'
  mass: massa|masa|masse|massen
  length: panjang|longitud|comprimento|longueur|\w*länge|lunghezza|lengde|lengte
