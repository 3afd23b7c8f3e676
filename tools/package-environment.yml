# What ./dev package makes the wheel with.
name: laggard-package
channels:
  - conda-forge
dependencies:
  - python
  - python-build
  - scikit-build-core
  - pybind11
  - auditwheel
  - patchelf
