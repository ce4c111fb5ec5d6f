"""The folders that Trainyard gives a job, and checkpoints in them. Outside Trainyard they are in the current folder."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Optional

OUTPUT = Path(os.environ.get("TRAINYARD_OUTPUT_DIR", "output"))
CHECKPOINTS = Path(os.environ.get("TRAINYARD_CHECKPOINT_DIR", "checkpoints"))
FREQUENCY = os.environ.get("TRAINYARD_CHECKPOINT_FREQUENCY", "epoch")
STEPS_BETWEEN_CHECKPOINTS = 100

_saved_at = time.monotonic()


def latest_checkpoint() -> tuple[Optional[Path], int]:
    """Gives the newest checkpoint's folder and number. Every attempt finds them, so a job can go on from there."""
    folders = sorted(CHECKPOINTS.glob("step-*"))
    return (folders[-1], int(folders[-1].name.removeprefix("step-"))) if folders else (None, 0)


def checkpoint_is_due(step_within_epoch: Optional[int] = None) -> bool:
    """Asked at the end of an epoch, or with the number of a step before that."""
    if FREQUENCY == "hour":
        return time.monotonic() - _saved_at >= 3600
    if step_within_epoch is None:
        return FREQUENCY != "off"
    return FREQUENCY == "step" and step_within_epoch % STEPS_BETWEEN_CHECKPOINTS == 0


@contextmanager
def new_checkpoint(number: int) -> Iterator[Path]:
    """Gives a folder to write to. It becomes a checkpoint only once it is whole. Trainyard removes the old ones."""
    global _saved_at
    draft = CHECKPOINTS / ".unfinished"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    yield draft
    draft.rename(CHECKPOINTS / f"step-{number:09d}")
    _saved_at = time.monotonic()
