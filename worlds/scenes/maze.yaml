task: maze
cycles: 1000
arena: {map: maze.txt}
animat:
  length: 0.07
  speed: 0.3
  turn_degrees: 25
  rays: {count: 7, arc_degrees: 180, range: 0.5, noise: 0.02}
  sensors: [{type: beacon}]
physics: {clearance: 0.01}
