# Twenty robots that swerve from one another, with 30 cm of floor each way for each.
#   animat watch examples/scenes/crowd.yaml -c hand -c random
task: obstacle-avoidance
arena: {width: 1.34, height: 1.34}
animat:
  count: 20
  length: 0.074
  speed: 0.173
  turn_degrees: 90
  contact: slide
  rays: {count: 24, arc_degrees: 120, range: 0.3}
objects: []
