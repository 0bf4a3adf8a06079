task: obstacle-avoidance
animat:
  contact: stop
  rays: {count: 2, arc_degrees: 10}
objects:
  - {shape: box, position: [0.55, 1.35], size: [0.5, 0.3]}
  - {shape: box, position: [1.45, 1.4], size: [0.3, 0.6]}
  - {shape: oval, position: [1.0, 0.5], size: [0.6, 0.32]}
