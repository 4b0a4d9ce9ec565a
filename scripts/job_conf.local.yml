# Galaxy's job configuration for the tests.
runners:
  local:
    load: galaxy.jobs.runners.local:LocalJobRunner
    workers: 3
execution:
  default: local
  environments:
    local:
      runner: local
