# The paper's figures at full scale. docs/config.md explains every key.
experiments:
  figure-1:
    centre: [0.6, 0.25]
    curvature: [[2, 1], [1, 2]]
    start: [0.05, 0.8]
    floor: 0.01
    eta: 0.1
    rounds: 200
    grid: 41
