# MXNet's last release needs an old NumPy, and so an old Python.
channels: [conda-forge]
dependencies:
  - python=3.10
  - pip
  - jupyterlab=4
  - numpy=1.23
  - tensorboard=2.20
  - setuptools<81
  - cudatoolkit=11.7  # [cuda]
  - cudnn=8  # [cuda]
  - nccl  # [cuda]
  - uv
  - pip:
      - mxnet==1.9.1  # [cpu]
      - mxnet-cu117==1.9.1  # [cuda]
      - numpy==1.23.5
      - tensorboardX
# The wheel looks for CUDA's libraries only on the search path.  # [cuda]
# then: mkdir -p cuda etc/conda/activate.d; ln -sr lib/lib{cud,cub,cuf,cura,cus,nccl,nv}*.so* cuda  # [cuda]
# then: echo 'export LD_LIBRARY_PATH=$CONDA_PREFIX/cuda${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}' >etc/conda/activate.d/cuda.sh  # [cuda]
