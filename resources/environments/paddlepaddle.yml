# PyPI has PaddlePaddle's CUDA build only up to 2.6.
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - jupyterlab=4
  - setuptools<81
  - libgomp
  - cudatoolkit=11.8  # [cuda]
  - cudnn=8  # [cuda]
  - nccl  # [cuda]
  - uv
  - pip:
      - paddlepaddle==3.3.1  # [cpu]
      - paddlepaddle-gpu==2.6.2  # [cuda]
      - visualdl==2.5.3
