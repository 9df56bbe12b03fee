# Gradient descent on x = sinh(k·u)/k, a formula with a named parameter.
#   snakemake --cores 2 --configfile config/examples/reparameterization.yaml
studies:
  sinh:
    geometry: {reparameterization: "sinh(k*u)/k", k: 2}
    domain: {name: box, dim: 3, low: -1, high: 1}
    losses: {name: stochastic_gap, gap: 0.3}
    etas: [0.0003, 0.001, 0.003, 0.01, 0.03]
    horizons: [300, 1000, 3000, 10000]
    seeds: 3
