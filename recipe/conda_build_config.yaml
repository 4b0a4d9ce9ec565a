# What stdlib('c') stands for in a local build. Bioconda's builders bring their own values.
c_stdlib:
  - sysroot  # [linux]
  - macosx_deployment_target  # [osx]
c_stdlib_version:
  - "2.17"  # [linux]
  - "11.0"  # [osx]
