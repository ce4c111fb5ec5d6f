# conda takes PyTorch's CUDA build where there is a driver.
channels: [conda-forge]
dependencies:
  - python=3.12
  - pip
  - jupyterlab=4
  - pytorch=2.10
  - torchvision=0.25
  - tensorboard=2.20
  - setuptools<81
  - pyarrow=24
  - h5py=3.16
  - huggingface_hub=1
  - safetensors=0.8
  - transformers=5.17
  - accelerate=1.13
  - timm=1.0
  - pycocotools=2.0
  - scipy=1
  - uv
  - pip:
      - peft==0.22.0
