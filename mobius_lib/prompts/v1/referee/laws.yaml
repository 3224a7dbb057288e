# Laws that papers quote and don't derive. A display is compared with one if `words` (in lower case) stand since the
# display before it or in the rest of its sentence, and it has the symbols of one of the `forms`, with any subscripts.
# `letters` are others that a symbol may have, `unless` are words anywhere for a case that rightly differs, and `exact`
# says that a plain factor is no matter of convention.
other_letters:
  {m: [M, mu], M: [m], r: [R, d], l: [L, R, r], P: [p], p: [P], V: [U], psi: [Psi, phi, Phi, u, chi], theta: [phi, Theta],
   x: [y, z, u, X], eta: [mu], lambda: [Lambda]}
laws:
  the Schrödinger equation:
    words: 'schr\S{1,4}dinger'
    unless: 'imaginary time'
    letters: {E: [epsilon, lambda]}
    forms:
      - 'i\hbar\dot\psi=-\frac{\hbar^2}{2m}\nabla^2\psi+V\psi'
      - 'i\hbar\dot\psi=-\frac{\hbar^2}{2m}\nabla^2\psi'
      - '-\frac{\hbar^2}{2m}\nabla^2\psi+V\psi=E\psi'
      - '-\frac{\hbar^2}{2m}\nabla^2\psi=E\psi'
      - '-\frac{\hbar^2}{2m}\nabla^2\psi+\frac12m\omega^2x^2\psi=E\psi'
      - '-\frac{\hbar^2}{2m}\nabla^2\psi+\frac{\hbar^2(l+1)l}{2mr^2}\psi+V\psi=E\psi'
      - '-\frac12\nabla^2\psi+V\psi=E\psi'
      - '-\nabla^2\psi+V\psi=E\psi'
      - 'i\dot\psi=-\frac12\nabla^2\psi+V\psi'
      - 'i\dot\psi=-\nabla^2\psi+V\psi'
  the levels of a particle in a box:
    words: 'infinite \w* ?\w* ?well|in a box'
    letters: {L: [a, l, d, w]}
    forms: ['E=\frac{n^2\pi^2\hbar^2}{2mL^2}', 'E=\frac{n^2h^2}{8mL^2}']
  the law of gravitation:
    words: 'gravit|newton|orbit|planet|equations? of motion'
    letters: {x: [y, z, r], v: [u]}
    forms:
      - 'F=\frac{GMm}{r^2}'
      - 'F=-\frac{GMm}{r^2}'
      - '\ddot x=-\frac{GMx}{r^3}'
      - '\ddot r=-\frac{GM}{r^2}'
      - 'm\ddot x=-\frac{GMmx}{r^3}'
      - '\dot v=-\frac{GMx}{r^3}'
      - '\ddot x=-\frac{4\pi^2x}{r^3}'
      - '\ddot x=-\frac{4\pi^2x}{(x^2+y^2)^{3/2}}'
      - '\ddot x=-\frac{GMx}{(x^2+y^2)^{3/2}}'
  the energy of an orbit:
    words: 'energy'
    exact: true
    forms: ['E=\frac12mv^2-\frac{GMm}{r}', 'E=\frac12v^2-\frac{GM}{r}']
  the escape speed:
    words: 'escape (velocity|speed)'
    exact: true
    forms: ['v=\sqrt{2GM/r}', 'v=\sqrt{GM/r}']
  Kepler's third law:
    words: 'kepler|period'
    letters: {T: [P, tau], a: [r, R], omega: [Omega, n]}
    forms: ['T^2=\frac{4\pi^2a^3}{GM}', 'T^2=\frac{4\pi^2a^3}{G\cdot(M+m)}', '\omega^2=\frac{GM}{a^3}']
  the equations of a star's structure:
    words: 'hydrostatic|oppenheimer|\btov\b|stellar structure|white dwarf|enclosed'
    letters: {rho: [epsilon]}
    forms:
      - '\frac{dP}{dr}=-\frac{Gm\rho}{r^2}'
      - '\frac{dm}{dr}=4\pi r^2\rho'
      - '\frac{dP}{dr}=-\frac{(\rho+P)(m+4\pi r^3P)}{r^2-2mr}'
      - '\frac{dP}{dr}=-\frac{G\cdot(\rho+P)(m+4\pi r^3P)}{r^2-2Gmr}'
      - '\frac{dP}{dr}=-\frac{G\cdot(\rho+P/c^2)(m+4\pi r^3P/c^2)}{r^2-2Gmr/c^2}'
      - '\frac{dP}{dr}=-\frac{G\cdot(\rho+P)(m+4\pi r^3P/c^2)}{c^2r^2-2Gmr}'
  the Friedmann equations:
    words: 'friedman|critical density'
    letters: {a: [R], k: [K, kappa]}
    forms:
      - 'H^2=\frac{8\pi G}{3}\rho'
      - 'H^2=\frac{8\pi G}{3}\rho-\frac{k}{a^2}'
      - '\frac{\dot a^2}{a^2}=\frac{8\pi G}{3}\rho-\frac{k}{a^2}'
      - '\frac{\dot a^2}{a^2}=\frac{8\pi G}{3}\rho-\frac{k}{a^2}+\frac{\Lambda}{3}'
      - '\frac{\dot a^2}{a^2}=\frac{8\pi G}{3}\rho-\frac{kc^2}{a^2}+\frac{\Lambda c^2}{3}'
      - '\frac{\ddot a}{a}=-\frac{4\pi G}{3}(\rho+3p)'
      - '\frac{\ddot a}{a}=-\frac{4\pi G}{3}(\rho+3p)+\frac{\Lambda}{3}'
      - '\frac{\ddot a}{a}=-\frac{4\pi G}{3}(\rho+3p/c^2)+\frac{\Lambda c^2}{3}'
      - '\dot\rho+3H\cdot(\rho+p)=0'
      - '\dot\rho+3\frac{\dot a}{a}(\rho+p)=0'
  the pendulum's equation:
    words: 'pendul'
    unless: 'inverted|upright|upside|upward vertical|kapit'
    letters: {q: [b, c, gamma, beta, k, mu], F: [A, f], Omega: [omega], omega: [Omega], T: [P, tau]}
    forms:
      - '\ddot\theta=-\frac gl\sin\theta'
      - '\ddot\theta=-\frac gl\theta'
      - '\dot\omega=-\frac gl\sin\theta'
      - '\dot\omega=-\frac gl\theta'
      - '\ddot\theta=-\omega^2\sin\theta'
      - '\ddot\theta=-\frac gl\sin\theta-q\dot\theta'
      - '\ddot\theta=-\frac gl\theta-q\dot\theta'
      - '\ddot\theta=-\frac gl\sin\theta-q\dot\theta+F\sin(\Omega t)'
      - '\ddot\theta=-\frac gl\sin\theta-q\dot\theta-F\sin(\Omega t)'
      - 'ml\ddot\theta=-mg\sin\theta'
      - 'T=2\pi\sqrt{l/g}'
      - '\omega=\sqrt{g/l}'
      - 'E=\frac12ml^2\dot\theta^2+mgl\cdot(1-\cos\theta)'
      - 'E=\frac12ml^2\omega^2+mgl\cdot(1-\cos\theta)'
  the oscillator's equation:
    words: 'spring|oscillator|hooke|harmonic|damp'
    unless: 'negative (damping|stiffness|friction)|anti-?damp|double[- ]well|inverted'
    letters: {b: [c, gamma, beta, lambda, mu, r], k: [K], F: [f], omega: [Omega]}
    forms:
      - 'm\ddot x=-kx'
      - 'm\dot v=-kx'
      - 'm\ddot x+b\dot x+kx=0'
      - 'm\ddot x+b\dot x+kx=F'
      - 'm\ddot x+b\dot x+kx=F\cos(\omega t)'
      - 'm\ddot x+b\dot x+kx=-F\cos(\omega t)'
      - '\ddot x+\omega^2x=0'
      - '\ddot x+2b\dot x+\omega^2x=0'
      - '\ddot x+b\dot x+\omega^2x=0'
      - '\omega=\sqrt{k/m}'
      - 'T=2\pi\sqrt{m/k}'
      - 'E=\frac12mv^2+\frac12kx^2'
  the equation of a series circuit:
    words: 'circuit|kirchh?off|\brlc\b'
    letters: {q: [Q, I], V: [E, U, epsilon]}
    forms: ['L\ddot q+R\dot q+\frac qC=0', 'L\ddot q+R\dot q+\frac qC=V', 'L\ddot q+R\dot q+\frac qC=-V']
  van der Pol's equation:
    words: 'van der pol'
    letters: {mu: [epsilon, lambda, alpha, a]}
    forms: ['\ddot x-\mu\cdot(1-x^2)\dot x+x=0', '\ddot x-\mu\cdot(1-x^2)\dot x+\omega^2x=0']
  the Lorenz equations:
    words: 'lorenz'
    letters: {x: [X], y: [Y], z: [Z], sigma: [s, a], rho: [r, R], beta: [b]}
    forms: ['\dot x=\sigma\cdot(y-x)', '\dot y=\rho x-y-xz', '\dot z=xy-\beta z']
  the Rössler equations:
    words: 'r\S{1,3}ssler'
    letters: {x: [X], y: [Y], z: [Z]}
    forms: ['\dot x=-y-z', '\dot y=x+ay', '\dot z=b+xz-cz']
  the logistic equation:
    words: 'logistic|carrying capacity'
    letters: {N: [x, n, P, X, y, u], K: [k], r: [a, lambda]}
    forms: ['\dot N=rN\cdot(1-N/K)', '\dot N=rN\cdot(K-N)']
  the equation of a gate:
    words: 'hodgkin|gating'
    letters: {n: [m, h, x, w]}
    forms: ['\dot n=\alpha\cdot(1-n)-\beta n', '\dot n=\frac{n_\infty-n}{\tau}']
  the wave equation:
    words: 'wave equation'
    letters: {u: [y, psi, Psi, phi, f, p, E, U], c: [v]}
    forms: ['\ddot u=c^2\nabla^2u']
  the diffusion equation:
    words: '(heat|diffusion) equation|fick'
    unless: 'backward (heat|diffusion|kolmogorov)|adjoint'
    letters: {u: [T, c, C, n, p, P, rho, phi], D: [kappa, alpha, k, K, nu]}
    forms: ['\dot u=D\nabla^2u', '\dot u=D^2\nabla^2u']
  the spreading Gaussian:
    words: 'diffus|gaussian|fundamental solution|green'
    letters: {p: [P, u, n, c, C, G, rho, f]}
    forms:
      - 'p=\frac{1}{\sqrt{4\pi Dt}}\exp(-\frac{x^2}{4Dt})'
      - 'p=\frac{1}{4\pi Dt}\exp(-\frac{x^2}{4Dt})'
      - 'p=\frac{1}{(4\pi Dt)^{3/2}}\exp(-\frac{x^2}{4Dt})'
  the normal distribution:
    words: 'normal distribution|gaussian (distribution|probability)'
    exact: true
    letters: {p: [P, f, g, G, rho], mu: [x, m]}
    forms:
      - 'p=\frac{1}{\sigma\sqrt{2\pi}}\exp(-\frac{(x-\mu)^2}{2\sigma^2})'
      - 'p=\frac{1}{\sigma\sqrt{2\pi}}\exp(-\frac{x^2}{2\sigma^2})'
      - 'p=\frac{1}{2\pi\sigma^2}\exp(-\frac{x^2}{2\sigma^2})'
      - 'p=\exp(-\frac{(x-\mu)^2}{2\sigma^2})'
      - 'p=\exp(-\frac{x^2}{2\sigma^2})'
  Poisson's equation:
    words: 'poisson'
    letters: {phi: [Phi, V, U]}
    forms: ['\nabla^2\phi=-\rho/\epsilon_0', '\nabla^2\phi=4\pi G\rho']
  the Black-Scholes equation:
    words: 'scholes'
    letters: {V: [C, f, u]}
    unless: 'time (to|until) (maturity|expir)'
    forms: ['\dot V+\frac12\sigma^2S^2\frac{d^2V}{dS^2}+rS\frac{dV}{dS}-rV=0']
  the law of drag:
    words: 'drag|air resistance'
    letters: {C: [c], A: [S], v: [V, U, u], F: [D]}
    forms: ['F=\frac12C\rho Av^2', 'F=-\frac12C\rho Av^2']
  the Stokes-Einstein relation:
    words: 'stokes|einstein'
    letters: {r: [R, a]}
    forms: ['D=\frac{k_BT}{6\pi\eta r}', 'D=\frac{k_BT}{8\pi\eta r^3}']
  the Lennard-Jones potential:
    words: 'lennard'
    exact: true
    letters: {V: [U, u, v, phi, Phi, E], sigma: [a, r, R], epsilon: [V], r: [R, x]}
    forms:
      - 'V=4\epsilon\cdot((\sigma/r)^{12}-(\sigma/r)^6)'
      - 'V=\epsilon\cdot((\sigma/r)^{12}-2(\sigma/r)^6)'
      - 'V=\epsilon\cdot((\sigma/r)^{12}-(\sigma/r)^6)'
      - 'V=4\epsilon\cdot((\sigma/r)^{12}-(\sigma/r)^6)+\epsilon'
  the Boltzmann distribution:
    words: 'boltzmann|canonical|metropolis'
    letters: {p: [P, w], E: [H, U, V, epsilon, Delta]}
    forms: ['p=\frac1Z\exp(-\frac{E}{k_BT})', 'p=\frac1Z\exp(-\beta E)']
  Maxwell's distribution of speeds:
    words: 'maxwell'
    letters: {f: [P, p, F]}
    forms:
      - 'f=4\pi v^2(\frac{m}{2\pi k_BT})^{3/2}\exp(-\frac{mv^2}{2k_BT})'
      - 'f=(\frac{m}{2\pi k_BT})^{3/2}\exp(-\frac{mv^2}{2k_BT})'
      - 'f=(\frac{m}{2\pi k_BT})^{1/2}\exp(-\frac{mv^2}{2k_BT})'
      - 'f=\frac{m}{2\pi k_BT}\exp(-\frac{mv^2}{2k_BT})'
      - 'f=\frac{mv}{k_BT}\exp(-\frac{mv^2}{2k_BT})'
  Planck's law:
    words: 'planck|black.?body'
    letters: {B: [I, u, L], nu: [f]}
    forms:
      - 'B=\frac{2h\nu^3}{c^2}\frac{1}{\exp(\frac{h\nu}{k_BT})-1}'
      - 'B=\frac{8\pi h\nu^3}{c^3}\frac{1}{\exp(\frac{h\nu}{k_BT})-1}'
      - 'B=\frac{2hc^2}{\lambda^5}\frac{1}{\exp(\frac{hc}{\lambda k_BT})-1}'
      - 'B=\frac{8\pi hc}{\lambda^5}\frac{1}{\exp(\frac{hc}{\lambda k_BT})-1}'
  the Lorentz factor:
    words: 'lorentz|relativistic'
    letters: {v: [u, V]}
    forms: ['\gamma=\frac{1}{\sqrt{1-v^2/c^2}}', '\gamma=\sqrt{1+v^2/c^2}']
  Coulomb's law:
    words: 'coulomb'
    letters: {q: [Q], Q: [q]}
    forms: ['F=\frac{qQ}{4\pi\epsilon_0r^2}', 'F=-\frac{qQ}{4\pi\epsilon_0r^2}']
  the motion in a potential:
    words: 'newton|equations? of motion'
    letters: {x: [r, y, z]}
    forms: ['m\ddot x=-\frac{dV}{dx}', 'm\ddot x=-\nabla V']
  the Lorentz force:
    words: 'lorentz|charged particle'
    unless: 'charge (of )?\$-'
    letters: {q: [Q], v: [u]}
    forms:
      - 'F=q\cdot(\mathbf E+\mathbf v\times\mathbf B)'
      - 'm\dot{\mathbf v}=q\cdot(\mathbf E+\mathbf v\times\mathbf B)'
  Maxwell's equations:
    words: 'maxwell|faraday|amp\S{1,2}re'
    letters: {J: [j]}
    forms:
      - '\nabla\times\mathbf E=-\dot{\mathbf B}'
      - '\nabla\times\mathbf E=-\mu\dot{\mathbf H}'
      - '\nabla\times\mathbf H=\epsilon\dot{\mathbf E}'
      - '\nabla\times\mathbf H=\mathbf J+\dot{\mathbf D}'
      - '\nabla\times\mathbf B=\mu\mathbf J+\mu\epsilon\dot{\mathbf E}'
  the Navier-Stokes equation:
    words: 'navier'
    letters: {u: [v, U, V], nu: [mu, eta], g: [f, F]}
    forms:
      - '\dot{\mathbf u}+(\mathbf u\cdot\nabla)\mathbf u=-\frac1\rho\nabla p+\nu\nabla^2\mathbf u'
      - '\dot{\mathbf u}+(\mathbf u\cdot\nabla)\mathbf u=-\frac1\rho\nabla p+\frac\nu\rho\nabla^2\mathbf u'
      - '\dot{\mathbf u}+(\mathbf u\cdot\nabla)\mathbf u=-\nabla p+\nu\nabla^2\mathbf u'
  the equation of continuity:
    words: 'continuity|conservation of mass|mass conservation'
    letters: {u: [v, U, V], rho: [n], J: [j]}
    forms: ['\dot\rho+\nabla\cdot(\rho\mathbf u)=0', '\dot\rho+\nabla\cdot\mathbf J=0']
  Bernoulli's equation:
    words: 'bernoulli'
    letters: {v: [u, V], z: [h, y], C: [c, K]}
    forms: ['p+\frac12\rho v^2+\rho gz=C', 'p+\frac12\rho v^2-\rho gz=C']
  the height of a projectile:
    words: 'projectile|trajector|launch'
    unless: 'downward\w* (is |as )?positive|positive down'
    exact: true
    letters: {y: [z, h], theta: [alpha, phi], v: [V, u]}
    forms: ['y=vt\sin\theta-\frac12gt^2', 'y=x\tan\theta-\frac{gx^2}{2v^2\cos^2\theta}']
  the law of decay:
    words: 'radioactiv|half.life'
    letters: {lambda: [k, alpha]}
    forms: ['\dot N=-\lambda N', '\dot N=-N/\tau', 'N=N_0\exp(-\lambda t)', 'N=N_0\exp(-t/\tau)']
  Newton's law of cooling:
    words: 'law of cooling'
    letters: {k: [r, h, alpha]}
    unless: 'negative|k ?< ?0'
    forms: ['\dot T=-k\cdot(T-T_a)']
  the SIR model:
    words: 'susceptible|\bse?irs?\b'
    letters: {S: [s], I: [i], R: [r], beta: [b, alpha], gamma: [nu, k, alpha]}
    forms:
      - '\dot S=-\beta SI'
      - '\dot S=-\beta SI/N'
      - '\dot I=\beta SI-\gamma I'
      - '\dot I=\beta SI/N-\gamma I'
      - '\dot R=\gamma I'
  the equation of a leaky membrane:
    words: 'integrate.and.fire|leaky'
    letters: {V: [v, u], E: [V, v, u], C: [c], g: [G]}
    forms:
      - '\tau\dot V=E_L-V+RI'
      - '\tau\dot V=-V+RI'
      - 'C\dot V=g\cdot(E_L-V)+I'
      - 'C\dot V=g\cdot(E_L-V)-I'
  the FitzHugh-Nagumo equation:
    words: 'fitzhugh'
    letters: {v: [V, u, x], w: [W, v, y]}
    forms: ['\dot v=v-\frac{v^3}{3}-w+I', '\dot v=v-\frac{v^3}{3}+w+I', '\dot v=v-\frac{v^3}{3}-w-I']
  the Gray-Scott equations:
    words: 'gray.{1,3}scott'
    letters: {u: [U, A, a], v: [V, B, b], F: [f], D: [d, r]}
    forms: ['\dot u=D\nabla^2u-uv^2+F\cdot(1-u)', '\dot v=D\nabla^2v+uv^2-(F+k)v']
  the fluctuation of a spin system:
    words: 'heat capacity|specific heat|susceptibility'
    letters: {C: [c], M: [m], E: [H, U]}
    forms:
      - 'C=\frac{\langle E^2\rangle-\langle E\rangle^2}{k_BT^2}'
      - '\chi=\frac{\langle M^2\rangle-\langle M\rangle^2}{k_BT}'
      - 'C=\frac{\sigma^2}{k_BT^2}'
      - '\chi=\frac{\sigma^2}{k_BT}'
  the Fermi-Dirac distribution:
    words: 'fermi.{1,3}dirac|bose.{1,3}einstein'
    letters: {f: [n], E: [epsilon], mu: [E, epsilon]}
    forms: ['f=\frac{1}{\exp(\frac{E-\mu}{k_BT})+1}', 'f=\frac{1}{\exp(\frac{E-\mu}{k_BT})-1}']
  Arrhenius's law:
    words: 'arrhenius'
    letters: {A: [k, nu], R: [k], E: [Delta]}
    forms: ['k=A\exp(-\frac{E}{RT})']
  the van der Waals equation:
    words: 'van der waals'
    letters: {V: [v], R: [k]}
    forms: ['P=\frac{RT}{V-b}-\frac{a}{V^2}', 'P=\frac{nRT}{V-nb}-\frac{an^2}{V^2}']
  Poisson's distribution:
    words: 'poisson'
    exact: true
    letters: {lambda: [mu], k: [n, x], P: [p, f]}
    forms: ['P=\frac{\lambda^k\exp(-\lambda)}{k!}']
