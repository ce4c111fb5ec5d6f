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
# The wheel looks for CUDA's libraries only on the search path.  # [cuda]
# then: mkdir -p cuda etc/conda/activate.d; ln -sr lib/lib{cud,cub,cuf,cura,cus,nccl,nv}*.so* cuda  # [cuda]
# then: echo 'export LD_LIBRARY_PATH=$CONDA_PREFIX/cuda${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}' >etc/conda/activate.d/cuda.sh  # [cuda]
