# animat compare --plan examples/plan.yaml
# Does sensor noise change which learner does best? A list under a name is swept.
worlds:
  - {name: conditional-approach, animat.rays.noise: [0.05, 0.1, 0.2]}
learners:
  - {name: tree, recode: [none, auto]}
  - nearest-neighbours
examples: [80, 320, 1280]
runs: 10
