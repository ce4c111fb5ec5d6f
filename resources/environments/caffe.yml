# conda-forge builds Caffe for the CPU only, and for no Python after 3.8.
channels: [conda-forge]
dependencies:
  - caffe=1.0
  - pip
