# Anderson (1986), Tables 6.2 and 6.3. `runs` has each run's number of trials, and the length
# of its last trial. `rows` has the means that the text states.

- table: "6.2"
  world: cart-pole
  runs:
    actor-critic-one-layer:
      trials: [33977, 61888, 24795, 22717, 28324, 15218, 31594, 44903, 16115, 26402]
      steps: [14, 4, 16, 130, 28, 100, 15, 9, 72, 14]

- table: "6.3"
  world: cart-pole
  runs:
    actor-critic:
      trials: [10123, 7790, 5814, 8466, 7212, 23539, 19401, 8804, 9756, 9645]
      steps: [88, 2011, 14535, 5753, 28407, 20328, 14302, 4674, 20889, 154]
  rows:
    actor-critic: {trials: [10983]} # The text gives this mean, although the runs average 11,055.
