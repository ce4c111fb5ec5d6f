"""A PyTorch training loop that logs for TensorBoard, saves checkpoints, and goes on from the newest.

A checkpoint is saved as often as the job asks, and when it is stopped. A stopped job goes on with its very next batch.
In a master-worker job each task takes a share of every batch, and the master logs and saves.
"""

import argparse
import math
import os
import random
import signal
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import torch

import ranks
from job import FREQUENCY, OUTPUT, checkpoint_is_due, latest_checkpoint, new_checkpoint

Example = TypeVar("Example")
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")

OPTIMIZERS: dict[str, Callable[..., Any]] = {
    "adam": torch.optim.Adam,
    "sgd": lambda weights, lr: torch.optim.SGD(weights, lr=lr, momentum=0.9),
    "adamw": torch.optim.AdamW,
    "rmsprop": torch.optim.RMSprop,
}

# The share of the learning rate that is left when this much of the training is done.
SCHEDULES: dict[str, Callable[[float], float]] = {
    "cosine": lambda done: (1 + math.cos(math.pi * done)) / 2,
    "linear": lambda done: 1 - done,
    "exponential": lambda done: math.pow(0.01, done),
}


@dataclass
class Task:
    model: Any
    train: Sequence[Any]
    validation: Sequence[Any]
    # Makes a dictionary of tensors from some examples. Hears whether they are for training.
    collate: Callable[[list[Any], bool], dict[str, Any]]
    # Gives a batch's mean "loss", and any other figures to report.
    measure: Callable[[dict[str, Any]], dict[str, Any]]
    workers: int = 0


def option_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--learning-rate", type=float, default=0.001)
    parser.add_argument("--batch-size", type=int, default=32)
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--optimizer", choices=OPTIMIZERS, default="adam")
    parser.add_argument("--scheduler", choices=SCHEDULES, default="cosine")
    parser.add_argument("--validation-split", type=float, default=0.2)
    parser.add_argument("--log-frequency", type=int)
    parser.add_argument("--data-format")
    parser.add_argument("--data", default=os.environ.get("TRAINYARD_DATA_DATASET", "."))
    parser.add_argument("--base-model", default=os.environ.get("TRAINYARD_BASE_MODEL"))
    return parser


def split(examples: Sequence[Example], share: float) -> tuple[list[Example], list[Example]]:
    """The same examples give the same split, so a job that goes on never trains on what it validates with."""
    shuffled = random.Random(0).sample(examples, len(examples))
    held_out = min(round(len(shuffled) * share), len(shuffled) - 1)
    return shuffled[held_out:], shuffled[:held_out]


def classification_figures(scores: Any, labels: Any) -> dict[str, Any]:
    loss = torch.nn.functional.cross_entropy(scores, labels)
    return {"loss": loss, "accuracy": (scores.argmax(-1) == labels).float().mean()}


def batches_of(count: int, size: int, epoch: int) -> list[list[int]]:
    order = random.Random(epoch).sample(range(count), count)
    batches = [order[start:start + size] for start in range(0, count, size)]
    # Batch normalisation cannot train on a single example.
    if size > 1 and len(batches) > 1 and len(batches[-1]) == 1:
        last = batches.pop()
        batches[-1] += last
    return batches


def tensorboard_writer(step: int) -> Any:
    try:
        from torch.utils.tensorboard.writer import SummaryWriter
    except ImportError:
        print("The package tensorboard is not installed, so no curves are logged for it.")
        return None
    # What an earlier attempt logged after its last checkpoint is done again.
    return SummaryWriter(str(OUTPUT / "tensorboard"), purge_step=step + 1 if step else None, flush_secs=10)


class Trainer:
    def __init__(self, task: Task, options: argparse.Namespace) -> None:
        self.task = task
        self.options = options
        ranks.join()
        task.model.to(DEVICE)
        self.optimizer = OPTIMIZERS[options.optimizer](task.model.parameters(), lr=options.learning_rate)
        self.steps_per_epoch = len(batches_of(len(task.train), options.batch_size, 0))
        self.is_stopping = False

        checkpoint, self.step = latest_checkpoint()
        if checkpoint:
            state = torch.load(checkpoint / "state.pt", map_location="cpu", weights_only=True)
            task.model.load_state_dict(state["model"])
            self.optimizer.load_state_dict(state["optimizer"])
            print(f"Resuming from step {self.step}")
        self.writer = tensorboard_writer(self.step) if ranks.LEADS else None

    def loader(self, examples: Sequence[Any], batches: list[list[int]], is_training: bool) -> Any:
        def keep_going(_: int) -> None:  # Stop reaches the workers too, which must last until the checkpoint is saved.
            signal.signal(signal.SIGTERM, signal.SIG_IGN)

        return torch.utils.data.DataLoader(
            examples,
            batch_sampler=batches,
            collate_fn=lambda chosen: self.task.collate(chosen, is_training),
            num_workers=self.task.workers,
            worker_init_fn=keep_going,
            multiprocessing_context="fork" if self.task.workers else None,
        )

    def measure(self, batch: dict[str, Any]) -> dict[str, Any]:
        return self.task.measure({name: tensor.to(DEVICE) for name, tensor in batch.items()})

    def log(self, figures: dict[str, float]) -> None:
        for tag, value in figures.items() if self.writer else []:
            self.writer.add_scalar(tag, value, self.step)

    def save(self) -> None:
        if not ranks.LEADS or FREQUENCY == "off":
            return
        with new_checkpoint(self.step) as folder:
            state = {"model": self.task.model.state_dict(), "optimizer": self.optimizer.state_dict()}
            torch.save(state, folder / "state.pt")
        if self.writer:
            self.writer.flush()

    def train_epoch(self, epoch: int, heading: str) -> float:
        self.task.model.train()
        batches = batches_of(len(self.task.train), self.options.batch_size, epoch)[self.step % self.steps_per_epoch:]
        total = 0.0
        for done, batch in enumerate(self.loader(self.task.train, list(map(ranks.share_of, batches)), True), 1):
            progress = self.step / (self.steps_per_epoch * self.options.epochs)
            rate = self.options.learning_rate * SCHEDULES[self.options.scheduler](progress)
            for group in self.optimizer.param_groups:
                group["lr"] = rate
            loss = self.measure(batch)["loss"]
            self.optimizer.zero_grad()
            loss.backward()
            ranks.average_gradients(self.task.model)
            torch.nn.utils.clip_grad_norm_(self.task.model.parameters(), 1.0)
            self.optimizer.step()

            self.step += 1
            losses, stops = zip(*ranks.from_all((loss.item(), self.is_stopping)))
            total += sum(losses) / len(losses)
            is_last = self.step == self.steps_per_epoch * self.options.epochs
            is_logged = is_last or self.step % (self.options.log_frequency or 1) == 0
            if is_logged:
                self.log({"loss/train": sum(losses) / len(losses), "learning_rate": rate})
            if any(stops):
                self.save()
                raise SystemExit(f"\nStopped{'' if FREQUENCY == 'off' else ', and saved'} at step {self.step}.")
            if done < len(batches) and checkpoint_is_due(self.step):
                self.save()
            if is_logged if self.options.log_frequency else done % max(1, len(batches) // 100) == 0:
                print(f"{heading}  {100 * done // len(batches):3d}%  loss={total / done:.4f}", end="", flush=True)
        return total / len(batches)

    def validate(self) -> dict[str, float]:
        self.task.model.eval()
        examples = self.task.validation
        batches = batches_of(len(examples), self.options.batch_size, 0)[ranks.RANK::ranks.COUNT]
        means: dict[str, float] = {}
        with torch.no_grad():
            for chosen, batch in zip(batches, self.loader(examples, batches, False) if batches else []):
                for name, value in self.measure(batch).items():
                    means[name] = means.get(name, 0) + value.item() * len(chosen) / len(examples)
        parts = ranks.from_all(means)
        return {name: sum(part.get(name, 0) for part in parts) for name in parts[0]}

    def fit(self) -> bool:
        """Says whether this is the task that should save the model."""

        def stop(*_: object) -> None:
            self.is_stopping = True

        signal.signal(signal.SIGTERM, stop)
        print(f"{len(self.task.train):,} examples to train on and {len(self.task.validation):,} to validate,",
              f"on {DEVICE}")
        for epoch in range(self.step // self.steps_per_epoch, self.options.epochs):
            heading = f"\repoch {epoch + 1}/{self.options.epochs}"
            loss = self.train_epoch(epoch, heading)
            if checkpoint_is_due() or epoch + 1 == self.options.epochs:
                self.save()
            figures = self.validate()
            self.log({f"{name}/validation": value for name, value in figures.items()})
            validated = [f"val_{name}={value:.4f}" for name, value in figures.items()]
            print(heading, f"loss={loss:.4f}", *validated, sep="  ")
        if self.writer:
            self.writer.close()
        ranks.leave()
        OUTPUT.mkdir(parents=True, exist_ok=True)
        return ranks.LEADS
