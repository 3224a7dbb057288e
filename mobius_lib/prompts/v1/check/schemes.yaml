# The methods that a paper may name. The first whose `words` match is taken; the last stands for any explicit scheme.
schemes:
  - {words: 'semi-implicit euler|symplectic|cromer|verlet|leap-?frog|st[oö]rmer', kind: leapfrog}
  - {words: 'implicit|backward|crank|split|\badi\b|bdf|radau|btcs|du ?fort', kind: unconditional}
  - {words: 'lax|maccormack|godunov', kind: courant}
  - {words: 'rk ?2|heun|midpoint|(second|2nd).order runge|(improved|modified) euler', kind: runge-kutta, order: 2}
  - {words: 'rk ?3|(third|3rd).order runge', kind: runge-kutta, order: 3}
  - {words: 'rk ?4(?!5)|runge(?!.*fehlberg)', kind: runge-kutta, order: 4}
  - {words: 'euler|ftcs|forward|upwind|explicit', kind: runge-kutta, order: 1}
