# The linters that Debian 12 lacks.
name: laggard-lint
channels:
  - conda-forge
dependencies:
  - ruff=0.16
