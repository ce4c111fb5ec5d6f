"""Measures reading a million points of W&B and MLflow. Arguments: the programs' folder, and a Python with both."""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import milliseconds, show, timed

WRITE_WANDB = """
import random, wandb
with wandb.init(mode="offline") as run:
    for step in range(20_000):
        run.log({f"train/metric_{i}": random.random() for i in range(50)})
"""
# W&B has no public reader of an offline run. This is what `wandb sync` did in Python, with W&B's own messages.
READ_WANDB = """
import glob, json, struct, time, zlib
from wandb.proto.wandb_internal_pb2 import Record
started, points, at, message = time.perf_counter(), 0, 7, b""
data = open(glob.glob("wandb/offline*/*.wandb")[0], "rb").read()
while at + 7 <= len(data):
    if -at % 32768 < 7:
        at += -at % 32768
    checksum, length, kind = struct.unpack_from("<IHB", data, at)
    assert zlib.crc32(data[at + 6:at + 7 + length]) == checksum
    message, at = message + data[at + 7:at + 7 + length], at + 7 + length
    if kind in (1, 4):
        items = Record.FromString(message).history.item
        row = {".".join(item.nested_key): json.loads(item.value_json) for item in items}
        points, message = points + sum(name.startswith("train/") for name in row), b""
assert points == 1_000_000
print(time.perf_counter() - started)
"""
# MLflow makes the tables and the run. Through its API, the rows would take many minutes.
WRITE_MLFLOW = """
import mlflow, random, sqlite3
with mlflow.start_run() as run, sqlite3.connect("mlflow.db") as database:
    database.executemany(
        "INSERT INTO metrics (key, value, timestamp, run_uuid, step, is_nan) VALUES (?, ?, ?, ?, ?, 0)",
        ((f"train/metric_{i}", random.random(), 1_700_000_000_000 + step, run.info.run_id, step)
         for step in range(20_000) for i in range(50)))
"""
READ_MLFLOW = """
import mlflow, time
client = mlflow.MlflowClient()
run = client.search_runs(["0"])[0].info.run_id
started = time.perf_counter()
assert sum(len(client.get_metric_history(run, f"train/metric_{i}")) for i in range(50)) == 1_000_000
print(time.perf_counter() - started)
"""


def measure(name, write, read):
    with tempfile.TemporaryDirectory() as folder:
        variables = {**os.environ, "HOME": folder, "MLFLOW_DISABLE_TELEMETRY": "true", "WANDB_ERROR_REPORTING": "false"}

        def run(*command):
            return subprocess.check_output(command, cwd=folder, env=variables, stderr=subprocess.DEVNULL, text=True)

        def read_with_trainctl():
            assert run(TRAINCTL, "curves", "--logdir", ".").count(" 20000 ") == 50

        run(PYTHON, "-c", write)
        ours, theirs = zip(*[(timed(read_with_trainctl), float(run(PYTHON, "-c", read))) for _ in range(3)])
        ratio = statistics.median(theirs) / statistics.median(ours)
        show(f"A million points of {name}", f"{milliseconds(ours)}, in Python {milliseconds(theirs)}: {ratio:.0f} ×")


TRAINCTL = Path(sys.argv[1]).absolute() / "trainctl"
PYTHON = Path(sys.argv[2]).absolute()
measure("W&B", WRITE_WANDB, READ_WANDB)
measure("MLflow", WRITE_MLFLOW, READ_MLFLOW)
