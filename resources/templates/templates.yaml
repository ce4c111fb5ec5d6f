# The built-in templates, in the form that `trainctl template create --file` takes. Their code is in the folders beside this.
- name: custom
  title: Your own code
  description: Any script or command, unchanged

- name: hydra
  title: Hydra application
  description: Parameters are passed as key=value overrides
  parameterStyle: hydra

- name: workspace
  title: Workspace
  description: A shell, JupyterLab or VS Code, with compute and data
  spec:
    name: workspace
    command: |-
      echo 'The workspace is ready. Connect to it for a shell or JupyterLab, or use trainctl ssh for VS Code.'
      while :; do sleep 86400; done
    idleTimeout: 1h

- name: fashion-mnist
  title: Fashion-MNIST
  description: Trains a NumPy image classifier in under a minute
  packages: [numpy]
  parameters:
    - {name: epochs, label: Epochs, type: integer, default: 15, min: 1}
    - {name: lr, label: Learning rate, type: float, default: 0.002, min: 0}
    - {name: batch-size, label: Batch size, type: integer, default: 128, min: 1}
  otherParameters: true
  spec:
    name: fashion-mnist
    description: A two-layer network that sorts pictures of clothes
    code: builtin:fashion-mnist
    startupFile: train.py
    parameters: {data: "{data.fashion-mnist}", output: "{output}"}
    # The matrices are so small that more threads only get in each other's way.
    env: {OMP_NUM_THREADS: 1}
    compute: small
    data: [fashion-mnist]

- name: image-classification
  title: Image classification
  description: Fine-tunes a vision model on your images
  packages: [torch, torchvision]
  models:
    - {name: resnet50, title: ResNet-50}
    - {name: efficientnet_b3, title: EfficientNet-B3}
    - {name: resnet18, title: ResNet-18}
    - {name: mobilenet_v3_small, title: MobileNetV3 Small}
  inputs:
    - name: dataset
      description: A folder for each class, or a table with the columns image and label.
      formats: [image-folder, csv, json, parquet, hdf5]
  parameters:
    - {name: num-classes, label: Number of classes, type: integer, min: 2, description: Empty counts them in the data}
    - {name: image-size, label: Image size, type: integer, default: 224, min: 32, max: 4096}
    - {name: pretrained, label: Pretrained weights, type: boolean, default: true}
    - &rate {name: learning-rate, label: Learning rate, type: float, default: 0.001, min: 0}
    - &batch {name: batch-size, label: Batch size, type: integer, default: 32, min: 1}
    - &epochs {name: epochs, label: Epochs, type: integer, default: 10, min: 1}
    - &optimizer {name: optimizer, label: Optimizer, type: choice, default: adam, choices: [adam, sgd, adamw, rmsprop]}
    - &scheduler {name: scheduler, label: Scheduler, type: choice, default: cosine, choices: [cosine, linear, exponential]}
    - &split
      name: validation-split
      label: Validation share
      description: 0.2 splits the data 80/20
      type: float
      default: 0.2
      min: 0
      max: 0.9
    - &precision
      name: precision
      label: Precision
      description: auto mixes in half precision on a GPU
      type: choice
      default: auto
      choices: [auto, bf16, fp16, fp32]
    - &logging {name: log-frequency, label: Steps between points, type: integer, min: 1, description: Empty logs every step}
    - &format
      name: data-format
      label: Format of the tables
      description: Empty goes by the files' endings
      type: choice
      choices: [json, csv, parquet, hdf5]
  spec:
    name: image-classification
    framework: pytorch
    baseModel: resnet50
    code: builtin:image-classification
    startupFile: train.py
    checkpoints: {keep: 5}
    outputs: [{name: model, from: "{output}/model.pt", description: The weights and the names of the classes}]

- name: llm-finetuning
  title: LLM fine-tuning
  description: Fine-tunes a model on Alpaca-format data
  packages: [torch, transformers, peft]
  models:
    - {name: HuggingFaceTB/SmolLM2-135M, title: SmolLM2 135M}
    - {name: meta-llama/Llama-3.2-1B, title: Llama 3.2 1B (needs HF_TOKEN)}
    - {name: meta-llama/Llama-2-7b-hf, title: Llama 2 7B (needs HF_TOKEN)}
    - {name: mistralai/Mistral-7B-v0.1, title: Mistral 7B}
    - {name: meta-llama/Llama-3.1-8B, title: Llama 3.1 8B (needs HF_TOKEN)}
    - {name: google-bert/bert-base-uncased, title: BERT base}
  inputs:
    - name: dataset
      description: Records with the fields instruction, input and output.
      formats: [json, csv, parquet, hdf5, alpaca]
  parameters:
    - name: task-type
      label: Task type
      type: choice
      default: instruction-following
      choices: [instruction-following, text-generation, classification, masked-lm]
    - {name: max-length, label: Tokens in a record, type: integer, default: 512, min: 8}
    - name: method
      label: Method
      description: lora trains small adapters, and full every weight
      type: choice
      default: lora
      choices: [lora, full]
    - {name: lora-rank, label: Rank of the adapters, type: integer, default: 16, min: 1}
    - {name: learning-rate, label: Learning rate, type: float, min: 0, description: "Empty is 0.0002 for lora, 0.00005 for full"}
    - *batch
    - &micro {name: micro-batch-size, label: Examples at a time, type: integer, default: 4, min: 1, description: Fewer need less memory}
    - *epochs
    - *precision
    - name: gradient-checkpointing
      label: Gradient checkpointing
      description: auto saves memory this way on a GPU
      type: choice
      default: auto
      choices: [auto, "on", "off"]
    - {name: shard, label: Shard the model, description: Over several GPUs, type: boolean, default: true}
    - *optimizer
    - *scheduler
    - *split
    - *logging
    - *format
  spec:
    name: llm-finetuning
    framework: huggingface
    baseModel: HuggingFaceTB/SmolLM2-135M
    code: builtin:llm-finetuning
    startupFile: train.py
    checkpoints: {keep: 5}
    outputs: [{name: model, from: "{output}/model", description: The model and its tokenizer}]

- name: object-detection
  title: Object detection
  description: Fine-tunes a detector on COCO-format data
  packages: [torch, torchvision, transformers, timm, pycocotools, scipy]
  models:
    - {name: facebook/detr-resnet-50, title: DETR ResNet-50}
  inputs:
    - name: dataset
      description: A folder with images, and their boxes in COCO's JSON format.
      formats: [coco, json]
  parameters:
    - {name: image-size, label: Longer side of an image, type: integer, default: 640, min: 64, max: 4096}
    - {name: learning-rate, label: Learning rate, type: float, default: 0.0001, min: 0}
    - {name: batch-size, label: Batch size, type: integer, default: 8, min: 1}
    - *micro
    - *epochs
    - *precision
    - *optimizer
    - *scheduler
    - *split
    - *logging
  spec:
    name: object-detection
    framework: huggingface
    baseModel: facebook/detr-resnet-50
    code: builtin:object-detection
    startupFile: train.py
    checkpoints: {keep: 5}
    outputs: [{name: model, from: "{output}/model", description: The model and its image processor}]

- name: custom-pytorch
  title: Custom PyTorch
  description: Your image and script, with an example
  starter: true
  framework: pytorch
  environment: {kind: container, image: "pytorch/pytorch:latest"}
  code: builtin:custom-pytorch
  startupFile: train.py
  checkpoints: {keep: 5}
  data: [fashion-mnist]

- name: tensorflow
  title: TensorFlow starter
  description: A Keras classifier to start from
  starter: true
  packages: [tensorflow]
  framework: tensorflow
  code: builtin:tensorflow
  startupFile: train.py
  checkpoints: {keep: 5}
  data: [fashion-mnist]

- name: mxnet
  title: MXNet starter
  description: A Gluon classifier to start from
  starter: true
  packages: [mxnet]
  framework: mxnet
  code: builtin:mxnet
  startupFile: train.py
  checkpoints: {keep: 5}
  data: [fashion-mnist]

- name: paddlepaddle
  title: PaddlePaddle starter
  description: A classifier to start from, which logs for VisualDL
  starter: true
  packages: [paddlepaddle]
  framework: paddlepaddle
  code: builtin:paddlepaddle
  startupFile: train.py
  checkpoints: {keep: 5}
  data: [fashion-mnist]

- name: caffe
  title: Caffe starter
  description: A .prototxt startup file runs as caffe train
  starter: true
  packages: [caffe]
  inputs:
    - name: dataset
      description: A folder with train_lmdb and test_lmdb, of up to ten classes.
      formats: [lmdb]
      mountAt: data
  framework: caffe
  code: builtin:caffe
  startupFile: solver.prototxt
  checkpoints: {keep: 5}
