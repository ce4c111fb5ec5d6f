"""Gradient descent with mpi4py. Each rank's data has only its own feature, as in ddp_train.py."""

import sys

import numpy as np
from mpi4py import MPI

world = MPI.COMM_WORLD
weights = np.zeros(world.size)
features = np.eye(world.size)[world.rank]
for _ in range(50):
    weights -= 0.2 * world.allreduce(2 * (weights @ features - (world.rank + 1)) * features)
if "--fail" in sys.argv and world.rank == 1:
    raise ValueError("bad batch")
world.barrier()
print(f"rank {world.rank} learned {weights.round(2).tolist()}\n", end="")
