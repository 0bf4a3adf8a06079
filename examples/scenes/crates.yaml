# A room of crates and barrels to shove aside:
#   animat watch examples/scenes/crates.yaml -c examples/bulldozer.py:Bulldozer -c keyboard
task: foraging
cycles: 900
arena: {width: 4, height: 3}
animat:
  length: 0.24
  speed: 0.15
  reverse: true
  position: [2, 1.5]
  rays: {count: 9, arc_degrees: 100, range: 1.2}
objects:
  - {shape: box, position: random, size: [0.3, 0.3], angle_degrees: random, count: 7, movable: true}
  - {shape: circle, position: random, radius: 0.13, count: 4, movable: true}
  - {shape: circle, position: random, radius: 0.05, count: 4, role: food}
