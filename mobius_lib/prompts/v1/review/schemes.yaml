# How the plan says that each family is solved. The simulator names the exact method.
schemes:
  closed-form: evaluate the formulae on a grid
  ode: adaptive integration from the starts
  map: iterate from the starts
  sde: an ensemble of seeded paths
  bvp: solve between the boundary conditions
  eigen: the lowest eigenvalues of the discretised operator
  pde: discretise in space, then integrate or solve
  lattice: seeded Monte Carlo sampling
  rays: trace rays through the surfaces
  flow: finite volumes
