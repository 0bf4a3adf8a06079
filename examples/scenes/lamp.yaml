# One lamp in an empty room, and a robot that starts with it a little to its right.
#   animat watch examples/scenes/lamp.yaml -c examples/vehicles.py:vehicle_2b
task: phototaxis
cycles: 150
animat: {position: [1, 1.5], heading_degrees: 25}
objects:
  - {shape: circle, position: [2, 1.5], radius: 0.05, role: light}
