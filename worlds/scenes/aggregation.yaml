# The e-pucks of Gauci, Chen, Li, Dodd and Groß (2014), with a cycle of 0.1 s.
task: aggregation
cycles: 1500
animat:
  count: 20
  length: 0.074
  speed: 0.173  # 12.8 cm/s
  turn_degrees: 14.38  # on wheels 5.1 cm apart
  reverse: true
  rays: {count: 1, range: 1000, noise: 0, sees: robots}
