channels: [conda-forge]
dependencies: [python=3.12, pytorch-cpu=2.10, numpy, pip, {pip: [deepspeed==0.20.4]}]
