# Lehman and Stanley (2011). Their (x, y), with y down, is our ((x - 5) / 100, (200 - y) / 100).
task: hard-maze
cycles: 400
arena: {width: 1.95, height: 1.95}
animat:
  length: 0.16
  speed: 0.1875
  turn_degrees: 23
  contact: pivot
  position: [0.31, 0.16]
  heading_degrees: 0
  rays: {angles_degrees: [90, 45, 0, -45, -90, 180], range: 1, noise: 0}
  sensors: [{type: beacon, sectors: 4}]
objects:
  - {shape: circle, position: [0.26, 1.8], radius: 0.05, role: goal}
  - {shape: path, points: [[0, 1.51], [0.52, 1.47]], width: 0}
  - {shape: path, points: [[0.51, 1.46], [0.51, 0.43]], width: 0}
  - {shape: path, points: [[0.52, 0.94], [1.53, 0.38]], width: 0}
  - {shape: path, points: [[0.72, 0], [1.03, 0.36]], width: 0}
  - {shape: path, points: [[0, 1.2], [0.28, 0.79]], width: 0}
  - {shape: path, points: [[1.95, 0.54], [0.82, 1.09]], width: 0}
  - {shape: path, points: [[0.51, 1.45], [1.28, 1.7]], width: 0}
