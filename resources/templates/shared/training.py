"""A PyTorch training loop that logs for TensorBoard, saves checkpoints, and goes on from the newest.

A checkpoint is saved as often as the job asks, and when it is stopped. A stopped job goes on with its very next batch,
and with the random numbers that it would have had.
In a master-worker job each task takes a share of every batch, and the master logs and saves.
"""

import argparse
import math
import os
import random
import signal
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import groupby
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

PRECISIONS = {"bf16": torch.bfloat16, "fp16": torch.float16, "fp32": torch.float32}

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
    # Gives figures of the whole validation set, after `measure` has seen all of it.
    summarize: Callable[[], dict[str, float]] = dict
    validates_first: bool = False
    is_sharded: bool = False
    # The share of the learning rate that the weight of this name gets.
    rate_share: Callable[[str], float] = lambda _: 1.0


def option_parser(description: str) -> argparse.ArgumentParser:
    ranks.start_one_for_each_gpu()
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--learning-rate", type=float, default=0.001)
    parser.add_argument("--batch-size", type=int, default=32)
    parser.add_argument("--micro-batch-size", type=int)
    parser.add_argument("--precision", choices=["auto", *PRECISIONS], default="auto")
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--optimizer", choices=OPTIMIZERS, default="adam")
    parser.add_argument("--scheduler", choices=SCHEDULES, default="cosine")
    parser.add_argument("--validation-split", type=float, default=0.2)
    parser.add_argument("--log-frequency", type=int)
    parser.add_argument("--data-format")
    parser.add_argument("--data", default=os.environ.get("TRAINYARD_DATA_DATASET", "."))
    parser.add_argument("--base-model", default=os.environ.get("TRAINYARD_BASE_MODEL"))
    return parser


def precision_of(options: argparse.Namespace) -> Any:
    if options.precision != "auto":
        return PRECISIONS[options.precision]
    if DEVICE.type == "cpu":
        return torch.float32
    return torch.bfloat16 if torch.cuda.get_device_capability() >= (8, 0) else torch.float16


def usual_workers() -> int:
    """On a CPU the model is the slow part, and workers would only take its cores."""
    return min(8, int(torch.get_num_threads())) if DEVICE.type == "cuda" else 0


def on_device(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: on_device(part) for name, part in value.items()}
    if isinstance(value, list):
        return [on_device(part) for part in value]
    return value.to(DEVICE) if torch.is_tensor(value) else value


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
        self.precision = precision_of(options)
        ranks.join()
        if task.is_sharded:
            ranks.shard(task.model, DEVICE)
        task.model.to(DEVICE)
        trained = {name: weight for name, weight in task.model.named_parameters() if weight.requires_grad}
        self.weights = list(trained.values())
        groups = [
            {"params": [weight for _, weight in neighbours], "share": share}
            for share, neighbours in groupby(trained.items(), lambda named: task.rate_share(named[0]))
        ]
        self.optimizer = OPTIMIZERS[options.optimizer](groups, lr=options.learning_rate)
        # fp16 rounds small gradients to zero, unless they are scaled up.
        self.scaler = torch.amp.GradScaler(DEVICE.type) if self.precision == torch.float16 else None
        self.steps_per_epoch = len(batches_of(len(task.train), options.batch_size, 0))
        self.is_stopping = False
        self.gathered: dict[str, Any] = {}  # What a sharded model has learned, once it is trained.

        checkpoint, self.step = latest_checkpoint()
        if checkpoint:
            self.restore(torch.load(checkpoint / "state.pt", map_location="cpu", weights_only=True))
            print(f"Resuming from step {self.step}")
        self.writer = tensorboard_writer(self.step) if ranks.LEADS else None

    def changing_state(self) -> dict[str, Any]:
        """Frozen weights come with the base model, so no checkpoint needs them."""
        parameters = self.task.model.named_parameters(remove_duplicate=False)
        frozen = {name for name, weight in parameters if not weight.requires_grad}
        return {name: value for name, value in self.task.model.state_dict().items() if name not in frozen}

    def whole_state(self) -> dict[str, Any]:
        return {name: ranks.whole(value) for name, value in self.changing_state().items()}

    def restore(self, state: dict[str, Any]) -> None:
        own = self.changing_state()
        if own.keys() != state["model"].keys():
            raise SystemExit("The checkpoint is of another model, or of another method of training.")
        placed = {name: ranks.placed_like(own[name], value) for name, value in state["model"].items()}
        self.task.model.load_state_dict(placed, strict=False)
        optimizer = self.optimizer.state_dict()
        for index, moments in state["optimizer"]["state"].items():
            weight = self.weights[index]
            optimizer["state"][index] = {name: ranks.placed_like(weight, value) for name, value in moments.items()}
        self.optimizer.load_state_dict(optimizer)
        if self.scaler and "scaler" in state:
            self.scaler.load_state_dict(state["scaler"])

    def save(self) -> None:
        if FREQUENCY == "off":
            return
        moments = {
            index: {name: ranks.whole(value) for name, value in of_weight.items()}
            for index, of_weight in self.optimizer.state_dict()["state"].items()
        }
        state = {"model": self.whole_state(), "optimizer": {"state": moments}}
        if self.scaler:
            state["scaler"] = self.scaler.state_dict()
        if ranks.LEADS:
            with new_checkpoint(self.step) as folder:
                torch.save(state, folder / "state.pt")
        if self.writer:
            self.writer.flush()

    def loader(self, examples: Sequence[Any], batches: list[list[int]], is_training: bool) -> Any:
        """Gives each batch as this rank's pieces of it, each with its weight."""

        def keep_going(_: int) -> None:  # Stop reaches the workers too, which must last until the checkpoint is saved.
            signal.signal(signal.SIGTERM, signal.SIG_IGN)

        def collate(batch: list[int]) -> list[tuple[dict[str, Any], float]]:
            torch.manual_seed(hash((ranks.RANK, *batch)))
            pieces = ranks.pieces_of(batch, self.options.micro_batch_size or len(batch), is_training)
            return [(self.task.collate([examples[i] for i in piece], is_training), weight) for piece, weight in pieces]

        return torch.utils.data.DataLoader(
            batches,
            batch_size=None,
            collate_fn=collate,
            num_workers=self.task.workers,
            worker_init_fn=keep_going,
            multiprocessing_context="fork" if self.task.workers else None,
        )

    def measure(self, piece: dict[str, Any]) -> dict[str, Any]:
        is_mixed = self.precision != torch.float32
        with torch.autocast(DEVICE.type, self.precision) if is_mixed else nullcontext():
            return self.task.measure(on_device(piece))

    def log(self, figures: dict[str, float]) -> None:
        for tag, value in figures.items() if self.writer else []:
            self.writer.add_scalar(tag, value, self.step)

    def learn(self, pieces: list[tuple[dict[str, Any], float]], rate: float) -> float:
        """Takes one step, and gives this rank's loss."""
        torch.manual_seed(self.step * ranks.COUNT + ranks.RANK)
        for group in self.optimizer.param_groups:
            group["lr"] = rate * group["share"]
        self.optimizer.zero_grad()
        total = 0.0
        for piece, weight in pieces:
            loss = self.measure(piece)["loss"] * weight
            (self.scaler.scale(loss) if self.scaler else loss).backward()
            total += loss.item()
        if not self.task.is_sharded:
            ranks.average_gradients(self.weights)
        if self.scaler:
            self.scaler.unscale_(self.optimizer)
        torch.nn.utils.clip_grad_norm_(self.weights, 1.0)
        if self.scaler:
            self.scaler.step(self.optimizer)
            self.scaler.update()
        else:
            self.optimizer.step()
        self.step += 1
        return total

    def train_epoch(self, epoch: int, heading: str) -> float:
        self.task.model.train()
        batches = batches_of(len(self.task.train), self.options.batch_size, epoch)[self.step % self.steps_per_epoch:]
        total = 0.0
        for done, pieces in enumerate(self.loader(self.task.train, batches, True), 1):
            progress = self.step / (self.steps_per_epoch * self.options.epochs)
            rate = self.options.learning_rate * SCHEDULES[self.options.scheduler](progress)
            loss = self.learn(pieces, rate)
            # The ranks must agree on these, and each has a clock and signals of its own.
            losses, stops, saves = zip(*ranks.from_all((loss, self.is_stopping, checkpoint_is_due(self.step))))
            total += sum(losses) / len(losses)
            is_last = self.step == self.steps_per_epoch * self.options.epochs
            is_logged = is_last or self.step % (self.options.log_frequency or 1) == 0
            if is_logged:
                self.log({"loss/train": sum(losses) / len(losses), "learning_rate": rate})
            if any(stops):
                self.save()
                raise SystemExit(f"\nStopped{'' if FREQUENCY == 'off' else ', and saved'} at step {self.step}.")
            if done < len(batches) and saves[0]:
                self.save()
            if is_logged if self.options.log_frequency else done % max(1, len(batches) // 100) == 0:
                print(f"{heading}  {100 * done // len(batches):3d}%  loss={total / done:.4f}", end="", flush=True)
        return total / len(batches)

    def validate(self) -> list[str]:
        """Logs the figures, and gives them as words to print."""
        self.task.model.eval()
        examples = self.task.validation
        batches = batches_of(len(examples), self.options.batch_size, 0)
        means: dict[str, float] = {}
        with torch.no_grad():
            for batch, pieces in zip(batches, self.loader(examples, batches, False) if batches else []):
                for piece, weight in pieces:
                    for name, value in self.measure(piece).items():
                        means[name] = means.get(name, 0) + value.item() * weight * len(batch) / len(examples)
        if self.task.is_sharded:
            self.task.model.reshard()  # Only a backward pass does this by itself.
        parts = ranks.from_all(means)
        figures = {name: sum(part[name] for part in parts) / len(parts) for name in means} | self.task.summarize()
        self.log({f"{name}/validation": value for name, value in figures.items()})
        return [f"val_{name}={value:.4f}" for name, value in figures.items()]

    def fit(self) -> bool:
        """Says whether this is the task that should save the model."""

        def stop(*_: object) -> None:
            self.is_stopping = True

        signal.signal(signal.SIGTERM, stop)
        print(f"{len(self.task.train):,} examples to train on and {len(self.task.validation):,} to validate,",
              f"on {DEVICE}")
        if self.step == 0 and self.task.validates_first and self.task.validation:
            print(f"epoch 0/{self.options.epochs}", *self.validate(), sep="  ")
        for epoch in range(self.step // self.steps_per_epoch, self.options.epochs):
            heading = f"\repoch {epoch + 1}/{self.options.epochs}"
            loss = self.train_epoch(epoch, heading)
            if ranks.from_all(checkpoint_is_due())[0] or epoch + 1 == self.options.epochs:
                self.save()
            print(heading, f"loss={loss:.4f}", *self.validate(), sep="  ")
        if self.task.is_sharded:
            self.gathered = self.whole_state()
        if self.writer:
            self.writer.close()
        ranks.leave()
        OUTPUT.mkdir(parents=True, exist_ok=True)
        return ranks.LEADS
