"""Fits a line, as a script for a training cloud would: a few epochs with checkpoints, and then it waits for a file."""

import argparse
import json
import os
import time
from pathlib import Path

parser = argparse.ArgumentParser()
parser.add_argument("--learning-rate", type=float)
parser.add_argument("--batch-size", type=int)
parser.add_argument("--epochs", type=int)
parser.add_argument("--optimizer")
parser.add_argument("--wait-for")
options = parser.parse_args()
print(options.optimizer, options.batch_size, os.environ["TRAINYARD_VALIDATION_SPLIT"])

points = json.loads(Path(os.environ["TRAINYARD_DATA_DATASET"]).read_text())
slope = 0.0
for epoch in range(1, options.epochs + 1):
    slope -= options.learning_rate * sum(2 * x * (slope * x - y) for x, y in points) / len(points)
    folder = Path(os.environ["TRAINYARD_CHECKPOINT_DIR"], f"epoch {epoch}")
    folder.mkdir()
    (folder / "slope").write_text(f"{slope:.2f}")
    os.utime(folder, (epoch, epoch))
    print(f"epoch {epoch}/{options.epochs} loss={sum((slope * x - y) ** 2 for x, y in points):.4f} val_acc=0.{epoch}")
while options.wait_for and not os.path.exists(options.wait_for):
    time.sleep(0.02)
