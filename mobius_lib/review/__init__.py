"""Plan the simulation, audit the plan and propose repairs."""
