task: predator-prey
cycles: 600
arena: {width: 3, height: 3}
animat:
  count: 3
  colour: red
  length: 0.16
  speed: 0.18
  turn_degrees: 20
  rays: {count: 5, arc_degrees: 120, range: 0.5, noise: 0.05}
  sensors:
    - {type: camera, pixels: 20, arc_degrees: 120}
teams:
  prey:
    count: 5
    colour: green
    length: 0.12
    speed: 0.27
    sensors:
      - {type: camera, pixels: 24, arc_degrees: 360, range: 0.6}
objects:
  - {shape: circle, position: [0.9, 2.0], radius: 0.2}
  - {shape: circle, position: [2.1, 1.0], radius: 0.2}
physics: {clearance: 0.2}
