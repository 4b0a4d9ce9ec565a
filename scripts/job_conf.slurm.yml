# Galaxy's job configuration for Slurm: scans go to the cluster, and all else runs on the server.
runners:
  local:
    load: galaxy.jobs.runners.local:LocalJobRunner
    workers: 2
  cli:
    load: galaxy.jobs.runners.cli:ShellJobRunner
execution:
  default: local
  environments:
    local:
      runner: local
    slurm:
      runner: cli
      shell_plugin: LocalShell
      job_plugin: Slurm
      # Galaxy passes the CPUs on as GALAXY_SLOTS. A scan's memory does not grow with the genome.
      job_-c: 2
      job_--mem: 2000
tools:
  - id: crescout_scan_genome
    environment: slurm
