task: phototaxis
cycles: 300
arena: {width: 4, height: 3}
animat:
  length: 0.16
  speed: 0.25
  turn_degrees: 15
  rays: {count: 0}
  sensors:
    - {type: light, angles_degrees: [45, -45]}
objects:
  - {shape: circle, position: random, radius: 0.05, role: light}
  - {shape: circle, position: random, radius: 0.12, count: 2}
  - {shape: polygon, points: [[1.8, 1.5], [2, 1.3], [2.2, 1.5], [2, 1.7]]}
physics: {clearance: 0.4}
