# What ./dev installs where there is no apt. pip can build the Python package in it too.
name: laggard
channels:
  - conda-forge
dependencies:
  - cxx-compiler
  - cmake>=3.25
  - ninja
  - ccache
  - libboost-devel
  - eigen
  - tbb-devel
  - fmt
  # Older builds bundle their own fmt, and the solver prefers them to holding fmt back.
  - spdlog>=1.11
  - libhwy
  - zlib
  - icu
  - cli11
  - nlohmann_json
  - tomlplusplus
  - muparser
  - nodejs
  - catch2
  - python
  - numpy
  - scipy
  - pytest
  - websocket-client
  - pybind11
  - scikit-build-core
  - pip
  - pandas
  - matplotlib-base
  - scikit-learn
  - distributed
  - mpi4py
  - mpich
