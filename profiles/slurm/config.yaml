# snakemake --profile profiles/slurm
# Memory and run time are declared on the rules. See docs/cluster.md.
executor: slurm
jobs: 50
latency-wait: 60
set-threads:
  runs: 4
