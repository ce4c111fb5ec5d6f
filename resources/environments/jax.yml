# The CUDA wheels bring their own libraries.
channels: [conda-forge]
dependencies:
  - python=3.12
  - pip
  - jupyterlab=4
  - tensorboard=2.20
  - setuptools<81
  - uv
  - pip:
      - jax==0.10.2  # [cpu]
      - jax[cuda12]==0.10.2  # [cuda]
      - flax
      - optax
      - orbax-checkpoint
      - tensorboardX
