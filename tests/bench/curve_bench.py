"""Measures a first training, and curves beside TensorBoard. Arguments: the programs' folder, and tensorboard."""

import json
import socket
import statistics
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

from measuring import Server, megabytes, milliseconds, show, timed


def fetch(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as answer:
        return answer.read()


def peak_megabytes(pid):
    """Of a process and its children."""
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return megabytes(pid) + sum(peak_megabytes(child) for children in lists for child in children.read_text().split())


def has_all_series(url):
    try:
        runs = json.loads(fetch(f"{url}/tags"))
        return sum(map(len, runs.values())) == 100 and all(
            json.loads(fetch(f"{url}/scalars?run={run}&tag=train/metric_9"))[-1][1] == 19_999 for run in runs
        )
    except (OSError, IndexError):
        return False


def read_with_tensorboard(folder):
    with socket.create_server(("127.0.0.1", 0)) as finder:
        port = finder.getsockname()[1]
    command = [TENSORBOARD, "--logdir", folder, "--load_fast=true", "--host=127.0.0.1", f"--port={port}"]
    started = time.perf_counter()
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as tensorboard:
        try:
            while not has_all_series(f"http://127.0.0.1:{port}/data/plugin/scalars"):
                assert tensorboard.poll() is None and time.perf_counter() < started + 600, "TensorBoard gave no curves"
                time.sleep(0.02)
            return time.perf_counter() - started, peak_megabytes(tensorboard.pid)
        finally:
            tensorboard.terminate()


def read_with_trainyard(server, job):
    server.kill()
    started = time.perf_counter()
    packed = server.start().must("GET", f"/jobs/{job}/curves?format=packed")
    seconds = time.perf_counter() - started
    assert (len(packed) - packed.index(b"\n") - 1) / 24 == 2_000_000
    return seconds, peak_megabytes(server.address["pid"])


def measure_example(server):
    client = server.client()
    took = timed(lambda: client.await_status(
        client.must("POST", "/jobs", {"name": "example", "template": "fashion-mnist"})["id"], "completed"))
    show("The Fashion-MNIST template, start to end", f"{milliseconds([took])}: {client.jobs()[0]['lastOutput']}")


def measure_curves(server):
    client = server.client()
    program = f"{server.programs}/bench-qt -platform offscreen"
    job = client.must("POST", "/jobs", {"name": "runs", "command": f'{program} write "$TRAINYARD_OUTPUT_DIR"'})
    client.await_idle()
    rounds = [(read_with_trainyard(server, job["id"]), read_with_tensorboard(job["outputFolder"])) for _ in range(7)]
    for name, figures in zip(("Trainyard", "TensorBoard"), zip(*rounds)):
        seconds, memory = zip(*figures)
        show(f"2 million points, from the start of {name}",
             f"{milliseconds(seconds)}, {statistics.median(memory):.0f} MB")
    median, slowest = json.loads(subprocess.check_output([*program.split(), "frames"], env=server.environment))
    show("A frame of zooming or panning ten series of a million points", f"{median:.1f} ms, at most {slowest:.1f}")


TENSORBOARD = Path(sys.argv[2]).absolute()
with Server(sys.argv[1]) as server:
    measure_example(server)
    measure_curves(server)
