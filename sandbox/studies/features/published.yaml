# Anderson (1986), chapter 2 and appendix A: each metric as [mean, half of its 99% interval].

- table: "2.1"
  world: multiplexer/original
  steps: 500
  rows:
    perceptron: {mu: [208, 2.3], nu: [23.9, 0.88]}

- table: "2.1"
  world: multiplexer/basis-vectors
  steps: 500
  rows:
    perceptron: {mu: [32.0, 0.0], nu: [0.0, 0.0]}

- table: "2.1"
  world: multiplexer/new-features
  steps: 500
  rows:
    perceptron: {mu: [31.7, 1.2], nu: [0.0, 0.0]}

- table: "2.2"
  world: input-cluster/original/phase-1
  steps: 100
  rows:
    perceptron: {mu: [22.0, 0.05]}

- table: "2.2"
  world: input-cluster/original/phase-2
  steps: 100
  rows:
    perceptron: {mu: [22.0, 0.00]}

- table: "2.2"
  world: input-cluster/unique-features/phase-1
  steps: 100
  rows:
    perceptron: {mu: [22.0, 0.05]}

- table: "2.2"
  world: input-cluster/unique-features/phase-2
  steps: 100
  rows:
    perceptron: {mu: [4.0, 0.00]}

- table: "2.2"
  world: input-cluster/common-feature/phase-1
  steps: 100
  rows:
    perceptron: {mu: [22.0, 0.05]}

- table: "2.2"
  world: input-cluster/common-feature/phase-2
  steps: 100
  rows:
    perceptron: {mu: [3.0, 0.25]}

- table: "2.3"
  world: output-vector/original/phase-1
  steps: 1000
  rows:
    arp: {mu: [220, 42], nu: [0.04, 0.08]}

- table: "2.3"
  world: output-vector/original/phase-2
  steps: 1000
  rows:
    arp: {mu: [242, 41], nu: [0.08, 0.11]}

- table: "2.3"
  world: output-vector/new-features/phase-1
  steps: 1000
  rows:
    arp: {mu: [201, 40], nu: [0.02, 0.05]}

- table: "2.3"
  world: output-vector/new-features/phase-2
  steps: 1000
  rows:
    arp: {mu: [22, 5], nu: [0.00, 0.00]}

- table: "A.1"
  world: multiplexer/original
  steps: 50000
  rows:
    perceptron,rate=0.0001: {mu: [20371, 35], nu: [23.1, 1.2]}
    perceptron,rate=0.001: {mu: [20406, 37], nu: [24.4, 1.7]}
    perceptron,rate=0.01: {mu: [20383, 32], nu: [24.0, 1.3]}
    perceptron,rate=0.1: {mu: [20379, 43], nu: [23.3, 1.7]}
    perceptron,rate=1: {mu: [20379, 39], nu: [24.6, 1.9]}
    perceptron,rate=10: {mu: [20357, 43], nu: [23.9, 1.3]}

- table: "A.1"
  world: multiplexer/basis-vectors
  steps: 50000
  rows:
    perceptron,rate=0.001: {mu: [32.0, 0.0], nu: [0.0, 0.0]}
    perceptron,rate=0.01: {mu: [32.0, 0.0], nu: [0.0, 0.0]}
    perceptron,rate=0.1: {mu: [32.0, 0.0], nu: [0.0, 0.0]}
    perceptron,rate=1: {mu: [32.0, 0.0], nu: [0.0, 0.0]}

- table: "A.1"
  world: multiplexer/new-features
  steps: 50000
  rows:
    perceptron,rate=0.001: {mu: [31.5, 2.3], nu: [0.0, 0.0]}
    perceptron,rate=0.01: {mu: [30.6, 2.0], nu: [0.0, 0.0]}
    perceptron,rate=0.1: {mu: [32.8, 2.1], nu: [0.0, 0.0]}
    perceptron,rate=1: {mu: [31.8, 2.5], nu: [0.0, 0.0]}
    perceptron,rate=10: {mu: [30.8, 2.5], nu: [0.0, 0.0]}

- table: "A.2"
  world: input-cluster/original/phase-1
  steps: 100
  rows:
    perceptron,rate=0.0001: {mu: [21.9, 0.14]}
    perceptron,rate=0.001: {mu: [22.0, 0.05]}
    perceptron,rate=0.01: {mu: [22.0, 0.05]}
    perceptron,rate=0.1: {mu: [22.0, 0.07]}
    perceptron,rate=1: {mu: [22.0, 0.05]}
    perceptron,rate=10: {mu: [21.9, 0.11]}

- table: "A.2"
  world: input-cluster/original/phase-2
  steps: 100
  rows:
    perceptron,rate=0.0001: {mu: [21.9, 0.11]}
    perceptron,rate=0.001: {mu: [21.9, 0.14]}
    perceptron,rate=0.01: {mu: [21.9, 0.16]}
    perceptron,rate=0.1: {mu: [22.0, 0.07]}
    perceptron,rate=1: {mu: [22.0, 0.00]}
    perceptron,rate=10: {mu: [21.9, 0.11]}

- table: "A.2"
  world: input-cluster/unique-features/phase-1
  steps: 100
  rows:
    perceptron,rate=0.0001: {mu: [21.9, 0.14]}
    perceptron,rate=0.001: {mu: [22.0, 0.05]}
    perceptron,rate=0.01: {mu: [22.0, 0.05]}
    perceptron,rate=0.1: {mu: [22.0, 0.07]}
    perceptron,rate=1: {mu: [22.0, 0.05]}
    perceptron,rate=10: {mu: [21.9, 0.11]}

- table: "A.2"
  world: input-cluster/unique-features/phase-2
  steps: 100
  rows:
    perceptron,rate=0.0001: {mu: [4.0, 0.00]}
    perceptron,rate=0.001: {mu: [4.0, 0.00]}
    perceptron,rate=0.01: {mu: [4.0, 0.00]}
    perceptron,rate=0.1: {mu: [4.0, 0.00]}
    perceptron,rate=1: {mu: [4.0, 0.00]}
    perceptron,rate=10: {mu: [4.0, 0.00]}

- table: "A.2"
  world: input-cluster/common-feature/phase-1
  steps: 100
  rows:
    perceptron,rate=0.0001: {mu: [21.9, 0.14]}
    perceptron,rate=0.001: {mu: [22.0, 0.05]}
    perceptron,rate=0.01: {mu: [22.0, 0.05]}
    perceptron,rate=0.1: {mu: [22.0, 0.07]}
    perceptron,rate=1: {mu: [22.0, 0.05]}
    perceptron,rate=10: {mu: [21.9, 0.11]}

- table: "A.2"
  world: input-cluster/common-feature/phase-2
  steps: 100
  rows:
    perceptron,rate=0.0001: {mu: [2.9, 0.28]}
    perceptron,rate=0.001: {mu: [2.9, 0.29]}
    perceptron,rate=0.01: {mu: [3.1, 0.27]}
    perceptron,rate=0.1: {mu: [3.1, 0.28]}
    perceptron,rate=1: {mu: [3.0, 0.25]}
    perceptron,rate=10: {mu: [3.3, 0.29]}
