"""Learns one weight from each rank's data with the framework that the argument names. No rank sees another's data."""

import os
import sys


def report(rank, weights):
    print(f"rank {rank} learned {[round(float(weight), 1) for weight in weights]}", flush=True)


def torch_problem(rank, ranks):
    import torch

    model = torch.nn.Linear(ranks, 1, bias=False)
    return model, torch.eye(ranks)[rank:rank + 1], torch.tensor([[rank + 1.0]])


def with_accelerate():
    import accelerate
    import torch

    accelerator = accelerate.Accelerator(cpu=True)
    model, x, y = torch_problem(accelerator.process_index, accelerator.num_processes)
    model, optimizer = accelerator.prepare(model, torch.optim.SGD(model.parameters(), lr=0.3))
    for _ in range(40):
        optimizer.zero_grad()
        accelerator.backward(((model(x) - y) ** 2).mean())
        optimizer.step()
    report(accelerator.process_index, accelerator.unwrap_model(model).weight.detach()[0])


def with_deepspeed():
    import deepspeed
    import torch

    deepspeed.init_distributed()
    rank = torch.distributed.get_rank()
    model, x, y = torch_problem(rank, torch.distributed.get_world_size())
    settings = {"train_micro_batch_size_per_gpu": 1, "zero_optimization": {"stage": 1}, "gradient_clipping": 0,
                "zero_allow_untested_optimizer": True}
    engine, *_ = deepspeed.initialize(model=model, optimizer=torch.optim.SGD(model.parameters(), 0.3), config=settings)
    for _ in range(40):
        engine.backward(((engine(x) - y) ** 2).mean())
        engine.step()
    report(rank, model.weight.detach()[0])


def with_horovod():
    import horovod.torch as hvd
    import torch

    hvd.init()
    model, x, y = torch_problem(hvd.rank(), hvd.size())
    hvd.broadcast_parameters(model.state_dict(), root_rank=0)
    optimizer = hvd.DistributedOptimizer(torch.optim.SGD(model.parameters(), lr=0.3), model.named_parameters())
    for _ in range(40):
        optimizer.zero_grad()
        ((model(x) - y) ** 2).mean().backward()
        optimizer.step()
    report(hvd.rank(), model.weight.detach()[0])


def with_jax():
    import jax
    import numpy as np

    jax.distributed.initialize()
    rank, ranks = jax.process_index(), jax.process_count()
    gradient = jax.grad(lambda weights, x, y: (weights @ x - y) ** 2)
    step = jax.pmap(lambda weights, x, y: weights - 0.3 * jax.lax.pmean(gradient(weights, x, y), "ranks"), "ranks")
    weights = np.zeros((1, ranks))
    for _ in range(40):
        weights = step(weights, np.eye(ranks)[rank:rank + 1], np.array([rank + 1.0]))
    report(rank, np.asarray(weights)[0])


os.environ["OMP_NUM_THREADS"] = "1"
globals()["with_" + sys.argv[1]]()
