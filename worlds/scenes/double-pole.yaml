# The constants of Gomez, Schmidhuber and Miikkulainen (2008).
task: double-pole
cycles: 3000
engine: equations
method: runge-kutta
continuous: true
least_force: 0.0390625          # 10/256
second_pole: {mass: 0.01, length: 0.1}
limits: {theta: 0.6283185}      # 36°
start:
  x: [0, 0]
  x_dot: [0, 0]
  theta: [0.0698132, 0.0698132] # 4°
  theta_dot: [0, 0]
lesson_cycles: 200
