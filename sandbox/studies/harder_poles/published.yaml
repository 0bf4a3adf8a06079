# Gomez, Schmidhuber and Miikkulainen, JMLR 9 (2008): mean evaluations to balance for 100,000 steps.

- world: one pole
  means: {random guessing: 199, NEAT: 743, CMA-ES: 283, CoSyNE: 98}

- world: one pole, no velocities
  means: {random guessing: 8557, NEAT: 1523, CoSyNE: 127}

- world: two poles
  means: {random guessing: 474329, NEAT: 3600, CMA-ES: 895, CoSyNE: 954}

- world: two poles, no velocities
  means: {random guessing: 415209, CMA-ES: 3521, CoSyNE: 1249}
