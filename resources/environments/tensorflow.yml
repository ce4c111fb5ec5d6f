# conda takes TensorFlow's CUDA build where there is a driver.
channels: [conda-forge]
dependencies:
  - python=3.12
  - pip
  - jupyterlab=4
  - tensorflow=2.19
  - keras=3
  - setuptools<81
