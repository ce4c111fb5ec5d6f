# conda-forge's Horovod is built for this PyTorch, and for MPICH.
channels: [conda-forge]
dependencies: [horovod=0.28.1, pytorch-cpu=2.1.0, numpy<2]
