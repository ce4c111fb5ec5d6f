"""Training on several tasks or GPUs, each with a share of every batch. With only one, none of this does anything."""

import os
import sys
from typing import Any, TypeVar

import torch

Value = TypeVar("Value")
RANK = int(os.environ.get("RANK", "0"))
COUNT = int(os.environ.get("WORLD_SIZE", "1"))
LEADS = RANK == 0


def start_one_for_each_gpu() -> None:
    """Runs the script again under torchrun, which learns of the GPUs and the other tasks from the job's variables."""
    if torch.cuda.device_count() > 1 and "TORCHELASTIC_RUN_ID" not in os.environ:
        os.execv(sys.executable, [sys.executable, "-m", "torch.distributed.run", *sys.argv])


def join() -> None:
    if COUNT > 1:
        if torch.cuda.is_available():
            torch.cuda.set_device(int(os.environ.get("LOCAL_RANK", "0")))
        torch.distributed.init_process_group("nccl" if torch.cuda.is_available() else "gloo")


def leave() -> None:
    if COUNT > 1:
        torch.distributed.destroy_process_group()


def pieces_of(batch: list[int], most: int, may_repeat: bool) -> list[tuple[list[int], float]]:
    """This rank's share of a batch, in pieces of `most` examples at most, each with its weight in the rank's mean.

    All ranks get as many pieces, since a sharded model needs them all for every pass. Batch normalisation cannot train
    on a single example, so with `may_repeat` every rank takes all of a batch that small.
    """
    is_repeated = may_repeat and len(batch) < 2 * COUNT
    share = batch if is_repeated else batch[RANK::COUNT]
    mean_share = len(batch) if is_repeated else len(batch) / COUNT
    count = int(-(-mean_share // most))
    pieces = [share[first::count] for first in range(count)]
    return [(piece or batch[:1], len(piece) / mean_share) for piece in pieces]


def shard(model: Any, device: Any) -> None:
    """Gives each rank a part of every weight, and of its gradient and optimizer state. Needs PyTorch 2.6."""
    from torch.distributed.fsdp import fully_shard

    mesh = torch.distributed.device_mesh.init_device_mesh(device.type, (COUNT,))
    lists = [part for part in model.modules() if isinstance(part, torch.nn.ModuleList)]
    layers: Any = max(lists, key=len, default=[])
    for part in [*layers, model]:
        fully_shard(part, mesh=mesh)


def whole(value: Any) -> Any:
    """Gathers a sharded tensor, for which all ranks must call this. Only the leader keeps it."""
    if hasattr(value, "full_tensor"):
        value = value.full_tensor()
    if not LEADS:
        return None
    return value.detach().cpu() if torch.is_tensor(value) else value


def placed_like(weight: Any, value: Any) -> Any:
    """The reverse: this rank's part of a whole tensor, if the weight is sharded."""
    if not hasattr(weight, "full_tensor") or not torch.is_tensor(value) or value.shape != weight.shape:
        return value
    from torch.distributed.tensor import distribute_tensor

    return distribute_tensor(value.to(weight.device), weight.device_mesh, weight.placements)


def average_gradients(weights: list[Any]) -> None:
    if COUNT == 1:
        return
    gradients = [weight.grad for weight in weights if weight.grad is not None]
    for exchange in [torch.distributed.all_reduce(gradient, async_op=True) for gradient in gradients]:
        exchange.wait()
    for gradient in gradients:
        gradient /= COUNT


def from_all(value: Value) -> list[Value]:
    values = [value] * COUNT
    if COUNT > 1:
        torch.distributed.all_gather_object(values, value)
    return values
