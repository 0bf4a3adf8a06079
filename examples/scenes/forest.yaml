# A forest with no edge: leave on one side, and come back on the other.
#   animat watch examples/scenes/forest.yaml -c examples/braitenberg.py:coward -c random
task: obstacle-avoidance
cycles: 600
arena: {width: 4, height: 3, boundary: wrap}
animat:
  length: 0.12
  speed: 0.3
  contact: slide
  rays: {count: 12, arc_degrees: 150, range: 0.4}
objects:
  - {shape: oval, position: random, size: [0.6, 0.3], angle_degrees: random, count: 4}
  - {shape: circle, position: random, radius: 0.12, count: 14}
physics: {clearance: 0.22}
