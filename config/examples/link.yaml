# Mirror descent with the logit as its link. The matching q is computed from it.
#   snakemake --cores 2 --configfile config/examples/link.yaml
studies:
  logit:
    geometry: {link: "log(x/(1 - x))"}
    domain: {name: box, dim: 2, low: 0.05, high: 0.95}
    losses: constant
    horizons: [300, 1000, 3000, 10000]
