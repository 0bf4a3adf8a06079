# Anderson (1986), Tables 7.2 and 7.3. `runs` has each run's number of trials, and the length
# of its last trial. `rows` has the means that the text states.

- table: "7.2"
  world: hanoi
  runs:
    actor-critic-one-layer:
      trials: [2911, 2877, 2884, 2893, 2686, 2928, 4481, 2902, 3951, 2940]
      steps: [28, 23, 19, 65, 651, 25, 9, 25, 38, 41]

- table: "7.3"
  world: hanoi
  runs:
    actor-critic:
      trials: [11809, 11418, 11584, 11559, 11967, 12093, 11856, 11636, 12432, 12041]
      steps: [7, 22, 7, 7, 7, 7, 7, 7, 7, 7]
  rows:
    actor-critic: {trials: [11839]} # The text rounds this mean down from 11,839.5.

- table: baselines
  world: hanoi
  rows:
    random: {steps: [140]} # section 7.2.4
