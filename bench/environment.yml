# The peers, at their current releases.
name: laggard-bench
channels:
  - conda-forge
dependencies:
  - python
  - numpy
  - scipy
  - libblas=*=*openblas
  - distributed
  - pytorch-cpu
