# A regression from a file, which fixes the dimension. Its rows are synthetic.
#   snakemake --cores 2 --configfile config/examples/data.yaml
studies:
  regression:
    geometry: entropy
    domain: {name: filled_simplex, floor: 0.01}
    losses: {file: synthetic-regression.csv, kind: regression, target: y}
    etas: [0.01, 0.03, 0.1, 0.3]
    horizons: [300, 1000, 3000, 10000]
