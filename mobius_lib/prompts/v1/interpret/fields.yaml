# How prose describes a field's domain, boundaries and start. Each phrase is a regular expression, matched from the
# start of a word, in any case.
fields:
  # Kinds of boundary. Where a clause has several, the first list here that matches decides.
  periodic: [
    'periodic(al)?(ly)?[ -](boundar|b\.?c|conditions?|domain|box|grid|interval|extension|in\b|continued|with period)',
    'boundar\w+( conditions?)? (is|are|to be|as) (taken (as|to be) )?periodic', 'wraps? around',
    'on a (ring|torus|circle)\b', 'periodische\w* rand', 'p[eé]ri[oó]di(cas?|ques?|che)\b', '周期性?边界', периодическ,
    'periodic (on|over|along|at)\b',
    'periodic (square|rectangular|spatial|computational|simulation|cell|channel|line)', 'doubly[- ]periodic', '(is|are|be|as|assumed?|taken|made) (spatially )?periodic\b(?! in time)',
    'periodicity (condition|in space|of the (domain|grid|boundar))', 'cyclic (boundar|condition)', 'PBCs?\b',
    'periodisk\w* (rand|grense)', '(syarat|kondisi) batas periodik', periodieke rand]
  absorbing: [absorbing, 'PML\b', perfectly matched, 'radiation (boundary )?condition', sommerfeld, 'non-?reflecti',
    transparent, sponge, absorbier, absorbent, absorvent, absorbant, assorbent, 吸收边界, поглощающ]
  open: ['open (boundar|domain)', outflow, transmissive, 'zero(th)?[- ]order extrapolation',
    'offene\w* r[aä]nd', 'fronteras? abiertas?']
  robin: [robin, convective boundar, 'newton''s law of cooling', 'loses? heat by convection',
    '(constant|uniform|prescribed|applied) (heat |mass )?flux']
  simply_supported: ['simply[- ]supported', pinned, hinged]
  clamped: [clamped, eingespannt, encastr]
  # No flow through the wall, by drift or by diffusion.
  no_flux: ['(no|zero|vanishing)[- ](total |net |probability |mass |particle )?(flux|current)\b', impermeable,
    '(flux|current) (\w+ )?(vanish|is zero)']
  neumann: [insulat, 'no[- ]flux', 'zero[- ](heat[- ])?flux', 'no (heat )?(flow|flux)', 'zero[- ]gradient', adiabatic,
    impermeable, '(?<!von )neumann', 'free[- ](end|edge|boundar)', '(is|are|left) free\b', 'free to (move|slide)',
    'free (at|on)\b', 'stress[- ]free',
    isoliert, gedämmt, 'frei\b', aislad, isolad, 'isolée?s?\b', calorifug, 'isolat[aeio]\b', 'libres?\b', 'livres?\b',
    绝热, 自由端, теплоизолир, '(flusso|flujo|fluxo|flux) nul', 'kein(en)? \w*(fluss|strom)',
    '(flux|gradient|slope|derivative) (\w+ )?(vanish|is zero)', isolert, isolerad, '(ter|di)isolasi', insulasi,
    geïsoleerd, izolowan, 'adiab[aá]ti', 'lose[ns]? ende', 'solt[ao]s?\b',
    'no heat (can )?(escapes?|leaves?|flows?|is lost|cross)', 'bebas\b']
  # These pin a wave, and keep in what diffuses.
  reflecting: ['(hard|rigid|solid|impenetrable|reflecti\w+|closed|sealed) (wall|boundar|end)',
    '(are|is) (closed|sealed|reflecting)', reflektierend, reflectante, réfléchissant,
    '(are|is) (perfectly |totally )?reflective']
  # Boundaries whose value is zero unless another is given.
  fixed: ['fixed(?! (temperature|potential|value|concentration|rate|(time[ -]?)?step|point|number|grid|mesh|size|frequenc|flux|speed|velocit|amount|param))', vanish, 'infinite (wall|boundar)',
    'infinite(ly deep)? (square |potential )*well', particle in a box, grounded, earthed, 'tied\b', 'go(es)? to zero',
    'zero\b', homogeneous dirichlet, 'fest\b', 'feste[nr]?', verschwind, geerdet, 'unendlich (tiefe|hohe)',
    'fij[oa]s?\b', 'fix[oa]s?\b', 'fixée?s?\b', 'fiss[aeio]', se anula, 's''annule', 'nul(le|a|o)?s?\b',
    'pozo (de potencial )?infinito', 'poço (de potencial )?infinito', 'puits (de potentiel )?infini', 固定, 无限深,
    закреплен, festet, fastspent, terikat, 'tetap\b', 'presas?\b', 'sujet[ao]s?\b', 'attachée?s?\b', fixiert,
    '(anchored|fastened|secured|attached to (a |the )?(wall|support))', 'nol\b', 'cero\b', 'zéro\b', 'null\b',
    '(infinite|hard|impenetrable) potential (wall|barrier)s', 'uendelig (dyp )?(potensial)?brønn', sumur potensial tak]
  # Boundaries whose value has to be given.
  held: ['held\b', 'kept\b', maintained, 'hold\b', 'keep\b', '(set|raised|heated|cooled|brought) to',
    '(fixed|constant) (temperature|potential|value|concentration)', '(is|are) at\b', gehalten, 'mant[ie]e?n', mantid,
    maintenu, mantenut, 保持, поддержива, 'holdes?\b', hålls, '(di|mem)pertahankan', dijaga, 'tenut[aeio]\b',
    '(immersed|placed|dipped|plunged) in', in contact with, '(clamped|fixed|connected) (at|to) (a )?temperature',
    '(est|sont) (portée?s? )?à\b', '(está|están|estão) a\b', 'imposée?s?\b', 'liegt (auf|bei)', reservoir]
  dirichlet: ['diri?che?let']
  # Kinds that need no word for where they apply.
  everywhere: ['(diri?che?let|neumann) (condition|data)', boundary condition, 'boundar(y|ies)\b', 'b\.?c\.?s?\b',
    periodic, wrap, 'ring\b', torus, 'well\b', box, randbeding, potentialtopf, pozo, poço, puits,
    'condici(ón|ones) de (contorno|frontera)', 'condiç(ão|ões) de (contorno|fronteira)',
    'conditions? aux (limites|bords)', 'condizion[ei] al (contorno|bordo)', 边界条件, 势阱, граничн,
    '(condi\w+|syarat batas) (de |di )?(neumann|diri?che?let)', '(neumann|diri?che?let)[- ]?(rand|grense)',
    '(rand|grense)(betingelse|krav|villkor|voorwaarde)', '(syarat|kondisi) batas', 'condici(ón|ones) de borde',
    'condiç(ão|ões) de bordo', brønn, sumur, 'boundary (value|point)', periodicity]
  both: [
    '(both|the two|its two|either|each|all|all four|the four)( of)?( the| its)? (end|edge|side|wall|boundar|face|extrem)',
    '(ends|edges|walls|boundaries|end[- ]?points|extremities)\b', '(the|whole|entire) boundary\b(?! condition)',
    '(beiden? )?enden\b', ränder, 'wänden?\b', '(ambos|los|os) extremos', extremidades, bordes, bordas, extrémités,
    'bords\b', estremi, 两端, 边界上, концы, концах, 'extremos\b', 'extremidades\b',
    '(las|as|les|le) (paredes|parois|pareti|fronteras|fronteiras|frontières)', 'bordi\b', estremità,
    '(an|auf|am) (den |dem )?rand', '(stab|saiten|seil)enden', '(begge )?ende(ne|r)\b', endepunkt, 'rand(en|a)\b',
    kantene, '(kedua )?ujung-ujung', 'kedua (ujung|sisi|tepi)', uiteinden,
    '(en|na|sur|sul) (la |le )?(frontera|fronteira|bord|bordo|contorno)\b', '(all|the) (four |outer )?(sides|faces)\b',
    '(its|the|whose) (rim|perimeter|border)\b',
    'both (are|of them|being)\b']
  others: ['(the )?(other|remaining) (two |three )?(end|edge|side|wall|boundar)', 'three (other|remaining)',
    'the other\b', 'the rest\b', 'anderen?', otro extremo, los otros, outra extremidade, 'l''autre', les autres, 另一端,
    'l[''’]altr[ao]', '(el|o|a) (otro|outro|outra)\b', den andre, 'ujung (yang )?lain', 'opposite (end|side|face)']
  left: ['left(-hand)?\b(?! free)(?! and right)(?= (end|edge|side|wall|boundar|face|one|and|is))', one end, first end,
    linke, izquierd, esquerd, gauche, sinistr, 左端, левы, venstre, vänstra, 'kiri\b',
    '(un|uno de (los|sus)|um|uma|une) (extrem|extrém)', 'ein(e|em)? ende\b', salah satu ujung, '(den )?ene enden',
    '(on|at) the left\b', 'inlet\b', '(its|the) (base|root)\b']
  right: ['right(-hand)?\b(?= (end|edge|side|wall|boundar|face|one|is|at))', far end, rechte, derech, direit,
    'droite?\b', 'destr[ao]', 右端, правы, høyre, högra, 'kanan\b', '(on|at) the right\b',
    'outlet\b', '(its|the) tip\b']
  # Of a ball or a cylinder, it is the end of the radius; of the ground, the start of the depth.
  surface: ['(its|the|whose|outer) surface\b', oberfläche, '(la|a|su|sua) superf[ií]cie', '(la|sa) surface']
  sides: [left and right, 'lateral (sides|walls|edges)', side walls, 'vertical (sides|walls|edges)']
  top: ['(top|upper)\b(?= (edge|side|wall|boundar|plate|lid|and|is))', 'the lid\b', 'oberen?', superior, supérieur,
    上边]
  bottom: ['(bottom|lower)\b(?= (edge|side|wall|boundar|plate|and|is))', 'unteren?', inferior, inférieur, 下边]
  # Just before a formula that names a place.
  at_point: ['(at|as|when|on|bei|für|en|em|à|pour|para)\s*$']
  # Just before a length: it is a place on the axis.
  at_distance: ['at (a |the )?(depth|distance|height|radius)( of)?\s*\$?$', 'in (einer )?(tiefe|höhe) von\s*\$?$',
    '[aà] un[ae] (profundidad|profondeur|distancia|distance) de\s*\$?$']
  parting: ['and\b', 'while\b', whereas, 'but\b', 'so\b', 'und\b', während, 'y\b', mientras, 'e\b', enquanto, 'et\b',
    tandis, mentre, 而, 'а\b', 'og\b', 'och\b', 'mens\b', 'dan\b', sedangkan, sementara]
  # Before a formula that says what the clause before it means.
  restating: [therefore, 'thus\b', hence, 'so\b', 'i\.e', that is, 'which (means|gives|implies)', daher, 'd\.\s?h',
    donc, 'c.est-à-dire', es decir, por (lo )?tanto, ou seja, cioè]
  # A sentence that only mentions a possibility.
  aside: ['could\b', 'would\b', 'might\b', future, alternativ, 'if\b', 'for (example|instance)', such as, 'not\b',
    instead of, in general]
  zero: ['zero\b', 'null\b', 'cero\b', zéro, 零, 'nol\b', 'nul(le|a|o)?s?\b']
  initial: [at first, '(switched|turned) on', 'before (the )?heating', initial, 'start(s|ing)? (from|with|as|at|out)',
    'at the (start|beginning)', launch, anfang, anfäng, zu beginn, inicial, inizial, 初始, начальн, 'awal\b', mula-mula,
    startbetingelse, '(i|ved) start', begynnelse, au départ, 'al (principio|inicio)', no início,
    'to (begin|start) with', originally, '(has|have|at|with) (a|the) uniform temperature']
  uniform: [uniform, throughout, everywhere, temperat, concentrat, überall, gleichmäßig, 温度, suhu, seragam,
    'homog[eèé]', konzentrat, températ, concentraci, concentraç]
  elsewhere: [elsewhere, otherwise, outside, everywhere else, 'sonst\b', außerhalb, en otro caso, fuera, 'fora\b',
    caso contrário, ailleurs, sinon, altrove, '其[他余]', 'ellers\b', annars, lainnya, en el resto, altrimenti,
    'other(wise)? (points|places)']
  infinite: [infinit, unendlich, '无[穷限]', 'infini\b', uendelig, 'tak (ber)?hingga']
  barrier: [barri, 'step\b', barrera, barreira, 势垒]
  normalised: ['normali[sz]', normier, 归一]
  domain: ['square\s*$', rectangle, '(on|over|sur|auf)\s*$', domain, interval, grid, mesh, 'box\b', solve, simulat,
    window, gebiet, dominio, domínio, domaine, 区间, intervalo, intervall, selang, malla, malha, maillage, gitter,
    griglia, området, región de, daerah, segment, strecke]
  picture: [plot, shown, 'fig\b', figure, zoom, inset, barri, region]
  length: [length, 'long\b', width, 'wide\b', 'side\b', size, thickness, radius, länge, 'lang\b', breite, longitud,
    largo, anch, comprimento, largura, longueur, largeur, lunghezza, 长, 宽, длин, lengde, längd, lengte, panjang, lebar,
    'lados?\b', 'lat[oi]\b', 'côtés?\b', seitenlänge, kantenlänge, 'sides\b', 'radio\b', 'raio\b', rayon, raggio,
    espesor, espessura, épaisseur, spessore, dicke, 'thick\b', depth, 'deep\b', dimensions]
  body: ['square\b(?! (root|well|wave))', rectangle, 'rod\b', 'bar\b', string, wire, slab, plate, membrane, beam, domain, 'box\b', 'well\b', pipe, tube, 'fin\b',
    interval, 'stab(es)?\b', saite, barra, varilla, cuerda, corda, 'barre\b', tige, corde, sbarra, 杆, 棒, 弦, стерж,
    струн, stav, stang, streng, batang, dawai, senar, 'tali\b', kawat, pelat, placa, plaque, piastra, platte, membran,
    alambre, 'fio\b', 'fil\b', draht, '\w*stab(es|s)?\b', seil, 'asta\b', 'wall\b', pared, 'mur\b', sphere, cylinder,
    'disc\b', 'disk\b', esfera, kugel, cable, rope, 'cord\b', channel, tank, layer, column, pozo, poço, puits, caja,
    caixa, kasten, dominio, domínio, domaine, 'system\b']
  unit_domain: ['unit (interval|square|rod|string|box)', '(of|has|have) unit length', 'einheits(quadrat|intervall)',
    cuadrado unidad, carré unité]
  one_dimension: ['(one|1)[- ]?(d\b|dimension|spatial dimension)', eindimensional, unidimension, una dimensión, 一维,
    одномерн, '(én|en|ett) dimensjon', endimensjon, satu dimensi, une dimension, uma dimensão, monodimension,
    una dimensione, einer dimension]
  two_dimensions: ['(two|2)[- ]?(d\b|dimension|spatial dimension)', 'square (plate|domain|membrane)', unit square,
    membrane, zweidimensional, bidimension, dos dimensiones, 二维, двумерн, to dimensjon, todimensjon, dua dimensi,
    deux dimensions, duas dimensões, due dimensioni, zwei dimensionen]
  bound_states: ['eigen(value|state|energ|function|problem|mode|frequenc|wert|zust)', 'energy levels?',
    'bound states?', ground state, 'stationary states?', 'normal modes?', spectrum, energieniveau, grundzustand,
    autovalor, 'valeurs? propres?', estado fundamental, état fondamental, 'nive(les|aux) d', 本征, 能级, собственн,
    egenverdi, nilai eigen, tingkat energi, níveis de energia, livelli, 'modos? (normal|propio)', 'modes? propres?',
    natural frequenc, '(guided|waveguide|T[EM]) modes?']
  scattering: ['transmission (coefficient|probabilit)', reflection coefficient, scattering state, incident wave]
  spectral: ['split[- ](step|operator)', 'FFT\b', fast fourier, 'pseudo-?spectral']
  # An initial value with one of these is not the uniform value of the field.
  shaped: [peak, maximum, amplitude, centre, center, middle, 'half\b', gaussian, pulse, spike, profile, except, sin,
    guess]
  rate: [velocit, speed, geschwindigkeit, vitesse]
  flat: ['flat\b', straight, undisturbed, undeflected, 'empty\b', 'free of\b', '\w+-free\b', 'contains? no\b', uncontaminated,
    'flach\b', 'plana\b']
  # What a T is called, where it is not the end of the run.
  not_a_time: [temperat, tension, period, transmi, kinetic, spann, 温度]
  # Before a formula for the field with no time in it: it is the start.
  start_shape: [prepared, 'wave ?packet', gaussian, pulse, plucked, released, input, wellenpaket, paquete, paquet,
    pacote, 波包, bølgepakke, paket gelombang, pacchetto]
  time: ['time\b', zeit, tiempo, 'temps\b', 'tempo\b']
  appendix: [appendi, supplementa, anhang, 'ap[eéê]ndice', annex, 附录, приложение]
  # Straight after a count.
  grid_points: ['((grid|mesh|lattice|spatial|space) ?)?(points|nodes|cells)', gitterpunkt, puntos, pontos, punti]
  space: [domain, 'grid (runs|extends|spans|from|covers|goes)', spatial, 'box\b', gebiet, dominio, domínio, domaine,
    'points (between|from)', '(malla|malha|maillage|gitter|intervalo?)\b']
  normalised_sinc: ['normali[sz]ed (sinc|cardinal)', 'sinc normali', normierte\w* sinc]
  fresnel: [fresnel, cornu, френел, 菲涅耳]
  span_from: ['(from|between|von|zwischen|de|desde|entre|da|tra|fra|mellom|dari|antara)\s*$']
  span_to: ['(to|and|bis|und|a|à|hasta|até|y|e|et|til|og|sampai|hingga|dan)$']
  lateral: ['laterall?y', lateralmente, latéral, '(lateral|curved|side) (surface|area|wall|face)',
    'superf[ií]cie lateral', 'along (its|the) (length|sides)', '(the|its) sides\b', seitlich, mantel]
  centre: ['(at|on) (the|its) (cent(re|er)|axis|origin)\b']
  # Before the symbol for the value that a field has.
  at_level: ['(at|to|of|auf|a|à|temperature|potential|concentration|value)\s*$']
  span_opens: [from, between, von, zwischen, desde, entre]
  at_depth: ['at (a |the )?(depth|distance|height|radius)']
  cylindrical: [cylind, 'dis[ck]\b', circular, axisymmetr, axially symmetr, polar coordinates, 'wire\b', 'pipe\b']
  steady: ['steady[- ]state', 'stationary (solution|profile|distribution)', 'steady (solution|profile)',
    'equilibrium (profile|solution)', stationäre]
  half_filled: ['half[- ]fill']
  # Shapes of a start, and the words before their sizes.
  initial_state: ['initial(ly)? (condition|state|profile|data|distribution|field|shape|displacement|temperature)',
    'initiali[sz]', 'start(s|ing)? (from|with|as)', initially]
  at_rest: ['(from|at) rest\b', 'zero (initial )?velocit', 'no initial velocit', 'in ruhe', en reposo, em repouso,
    au repos, 'initially (stationary|motionless)']
  plucked: [plucked, triang, 'pulled (aside|up)', gezupft]
  random: [random, 'noise\b', noisy, zufäll]
  point_source: ['point (source|release|mass)', delta (function|distribution|peak), 'dirac delta',
    '(concentrated|locali[sz]ed) at (a single point|the origin)']
  top_hat: ['top[- ]hat', '(square|rectangular|box)[- ](pulse|wave|profile|function)', boxcar]
  gaussian: [gaussian, bell-shaped]
  middle: ['(its|the) (middle|mid-?point|cent(re|er))\b']
  origin: [the origin]
  at_place: ['cent(re|er)e?d (at|on|around)', '(plucked|located|peaked|aside|placed|peak|apex|source) at', 'at\b']
  height: ['(height|amplitude|magnitude|displacement|deviation)( of)?', '(aside|displaced|raised) by']
  width: ['(?<!half-)(?<!half )width( of)?']
  about_level: ['(around|about|mean|average( \w+)?)( of)?']
  # Conditions that are those of a printed solution.
  from_solution: ['(from|by|according to|with|match(es)?|using) the (exact|analytic(al)?|true) solution']
  walls: [boundar]
  # An iteration's first guess is no start.
  guess: [guess, iterat, seed]
