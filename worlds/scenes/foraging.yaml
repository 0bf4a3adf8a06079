task: foraging
cycles: 600
arena: {width: 4, height: 3}
animat:
  length: 0.16
  speed: 0.25
  turn_degrees: 15
  rays: {count: 21, arc_degrees: 120, range: 1.2, noise: 0.05}
objects:
  - {shape: box, position: [2, 1.5], size: [0.3, 1.0]}
  - {shape: box, position: random, size: [0.3, 0.3], angle_degrees: random, count: 3, movable: true}
  - {shape: circle, position: random, radius: 0.17, count: 5, role: hazard}
  - {shape: circle, position: random, radius: 0.05, count: 12, role: food}
physics: {clearance: 0.15}
