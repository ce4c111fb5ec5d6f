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
  - lightning=2.6
  - hydra-core=1.3
  - rich
  # For LightningCLI, which does not work with jsonargparse 5.
  - jsonargparse=4
  - docstring_parser
  - typeshed-client
