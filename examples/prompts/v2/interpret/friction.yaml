# One more entry for the approximations dictionary. Everything that this version leaves out comes from v1.
approximations:
  frictionless: [without friction, frictionless, 'neglect\w* (air )?(friction|resistance)']
