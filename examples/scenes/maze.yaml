# A maze with five meals. Keeping one wall in reach finds them all:
#   animat watch examples/scenes/maze.yaml -c examples/wall_follower.py:steer --speed 2
task: foraging
cycles: 680
arena: {width: 4, height: 3}
animat:
  position: [0.5, 0.3]
  heading_degrees: 0
  rays: {count: 9, arc_degrees: 180, range: 1.0}
objects:
  - {shape: box, position: [1.0, 1.0], size: [0.08, 2.0]}
  - {shape: box, position: [2.0, 2.0], size: [0.08, 2.0]}
  - {shape: box, position: [2.5, 1.0], size: [1.08, 0.08]}
  - {shape: box, position: [3.5, 2.0], size: [1.0, 0.08]}
  - {shape: circle, position: [0.72, 1.5], radius: 0.06, role: food}
  - {shape: circle, position: [1.3, 0.35], radius: 0.06, role: food}
  - {shape: circle, position: [3.7, 1.7], radius: 0.06, role: food}
  - {shape: circle, position: [3.68, 2.68], radius: 0.06, role: food}
  - {shape: circle, position: [2.32, 1.32], radius: 0.06, role: food}
