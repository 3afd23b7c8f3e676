# What ./dev installs where there is no apt.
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
  - spdlog
  - libhwy
  - zlib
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
