# snakemake --profile profiles/slurm, on top of profiles/default. See docs/clusters.md.
executor: slurm
jobs: 20
local-cores: 2
latency-wait: 60
default-resources:
  runtime: 120    # minutes
  # slurm_partition: short
  # slurm_account: my-project
slurm-init-seconds-before-status-checks: 5
# For a cluster without accounting. With it, remove both lines.
slurm-status-command: squeue
slurm-no-account: true
