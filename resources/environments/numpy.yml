# Small, for scripts that use no framework.
channels: [conda-forge]
dependencies:
  - python=3.12
  - pip
  - jupyterlab=4
  - numpy=2
  - scikit-learn=1
  - pandas
  - matplotlib-base=3
