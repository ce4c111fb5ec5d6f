"""Data-parallel training for a master-worker job. With a single task, none of this does anything."""

import os
from typing import Any, TypeVar

import torch

Value = TypeVar("Value")
RANK = int(os.environ.get("RANK", "0"))
COUNT = int(os.environ.get("WORLD_SIZE", "1"))
LEADS = RANK == 0


def join() -> None:
    if COUNT > 1:
        if torch.cuda.is_available():
            torch.cuda.set_device(int(os.environ.get("LOCAL_RANK", "0")))
        torch.distributed.init_process_group("nccl" if torch.cuda.is_available() else "gloo")


def leave() -> None:
    if COUNT > 1:
        torch.distributed.destroy_process_group()


def share_of(batch: list[int]) -> list[int]:
    """Batch normalisation cannot train on a single example, so every rank takes all of a batch that small."""
    return batch[RANK::COUNT] if len(batch) >= 2 * COUNT else batch


def average_gradients(model: Any) -> None:
    if COUNT == 1:
        return
    gradients = [weight.grad for weight in model.parameters() if weight.grad is not None]
    for exchange in [torch.distributed.all_reduce(gradient, async_op=True) for gradient in gradients]:
        exchange.wait()
    for gradient in gradients:
        gradient /= COUNT


def from_all(value: Value) -> list[Value]:
    values = [value] * COUNT
    if COUNT > 1:
        torch.distributed.all_gather_object(values, value)
    return values
