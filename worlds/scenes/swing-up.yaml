# The constants of Gaier and Ha (2019), which EvoJAX also uses.
task: swing-up
cycles: 1000
engine: equations
continuous: true
gravity: 9.82
seconds: 0.01
cart: {mass: 0.5, friction: 0, damping: 0.1}
pole: {mass: 0.5, length: 0.6, friction: 0}
limits: {theta: none}
start:
  x: [0, 0]
  x_dot: [0, 0]
  theta: [3.141592653589793, 3.141592653589793]
  theta_dot: [0, 0]
  deviation: 0.2
lesson_cycles: 300
