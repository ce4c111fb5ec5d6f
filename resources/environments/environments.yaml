# The ready environments. A recipe is the file of its name beside this, in which a line that ends in `# [cpu]` or
# `# [cuda]` is for that kind of machine alone, and `# then:` gives a command to run in the built folder.
# Of those that suit a job equally, it gets the first.
- name: ready-numpy
  title: NumPy and scikit-learn
  description: Built on first use
  recipe: builtin:numpy
  software: [Python 3.12, numpy 2, scikit_learn 1, scipy, pandas, matplotlib 3, pillow, pyyaml, requests,
    jupyterlab 4]

- name: ready-pytorch
  title: PyTorch
  description: Built on first use
  recipe: builtin:pytorch
  framework: pytorch
  software: [Python 3.12, torch 2.10, torchvision 0.25, numpy 2, pyarrow 24, h5py 3.16, pillow, pyyaml, tqdm,
    huggingface_hub 1, safetensors 0.8, tensorboard 2.20, jupyterlab 4]

- name: ready-lightning
  title: Lightning
  description: Built on first use
  recipe: builtin:lightning
  framework: pytorch
  software: [Python 3.12, lightning 2.6, torch 2.10, torchvision 0.25, pytorch_lightning 2.6, torchmetrics,
    hydra_core 1.3, omegaconf, numpy 2, pyarrow 24, h5py 3.16, pillow, pyyaml, tqdm, huggingface_hub 1,
    safetensors 0.8, tensorboard 2.20, jupyterlab 4]

- name: ready-transformers
  title: Transformers
  description: Built on first use
  recipe: builtin:transformers
  framework: huggingface
  software: [Python 3.12, transformers 5.17, torch 2.10, torchvision 0.25, peft 0.22, accelerate 1.13, timm 1.0,
    pycocotools 2.0, scipy, tokenizers, numpy 2, pyarrow 24, h5py 3.16, pillow, pyyaml, tqdm, huggingface_hub 1,
    safetensors 0.8, tensorboard 2.20, jupyterlab 4]

- name: ready-tensorflow
  title: TensorFlow and Keras
  description: Built on first use
  recipe: builtin:tensorflow
  framework: tensorflow
  software: [Python 3.12, tensorflow 2.19, keras 3, numpy 2, h5py, pyyaml, requests, tensorboard 2.19, jupyterlab 4]

- name: ready-jax
  title: JAX
  description: Built on first use
  recipe: builtin:jax
  software: [Python 3.12, jax 0.10, flax, optax, numpy 2, scipy, pyyaml, tensorboard 2.20, tensorboardx, jupyterlab 4]

- name: ready-paddlepaddle
  title: PaddlePaddle
  description: Built on first use
  recipe: builtin:paddlepaddle
  framework: paddlepaddle
  software: [Python 3.11, paddlepaddle 3.3, visualdl 2.5, numpy, pandas, pillow, matplotlib, pyyaml, jupyterlab 4]

- name: ready-mxnet
  title: MXNet
  description: Built on first use
  recipe: builtin:mxnet
  framework: mxnet
  software: [Python 3.10, mxnet 1.9, numpy 1.23, pyyaml, tensorboard 2.20, tensorboardx, jupyterlab 4]

- name: ready-caffe
  title: Caffe
  description: Built on first use
  recipe: builtin:caffe
  framework: caffe
  software: [Python 3.6, caffe 1.0, numpy]

# The makers' own images, for containers and Kubernetes.
- name: ready-pytorch-image
  title: PyTorch image
  description: Its makers' own
  image: pytorch/pytorch:2.7.1-cuda12.6-cudnn9-runtime
  framework: pytorch
  software: [torch 2.7, torchvision 0.22, numpy, pillow, pyyaml, tqdm]

- name: ready-lightning-image
  title: Lightning image
  description: Its makers' own
  image: pytorchlightning/pytorch_lightning:latest
  framework: pytorch
  software: [pytorch_lightning, torch, torchvision, torchmetrics, numpy]

- name: ready-transformers-image
  title: Transformers image
  description: Its makers' own
  image: huggingface/transformers-pytorch-gpu:latest
  framework: huggingface
  software: [transformers, torch, torchvision, accelerate, tokenizers, huggingface_hub, safetensors, numpy]

- name: ready-tensorflow-image
  title: TensorFlow image
  description: Its makers' own
  image: tensorflow/tensorflow:2.19.0-gpu
  framework: tensorflow
  software: [tensorflow 2.19, keras 3, numpy, tensorboard 2.19]

- name: ready-paddlepaddle-image
  title: PaddlePaddle image
  description: Its makers' own
  image: paddlepaddle/paddle:2.6.1-gpu-cuda12.0-cudnn8.9-trt8.6
  framework: paddlepaddle
  software: [paddlepaddle 2.6, numpy]

- name: ready-mxnet-image
  title: MXNet image
  description: Its makers' own
  image: mxnet/python:1.9.1_gpu_cu112_py3
  framework: mxnet
  software: [mxnet 1.9, numpy]

- name: ready-caffe-image
  title: Caffe image
  description: Its makers' own
  image: bvlc/caffe:cpu
  framework: caffe
  software: [caffe 1.0]
