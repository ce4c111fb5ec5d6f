"""Measures a real server in a temporary data folder. Needs about 2 GB of temporary space."""

import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

LINE = "step 123456 loss=0.123456 accuracy=0.987654 lr=0.000100 grad_norm=1.234567 tokens_per_second=123456"
LOG_BYTES = 2_000_000_000


def trainctl(*arguments):
    return subprocess.run([TRAINCTL, *arguments], check=True, capture_output=True, text=True).stdout.strip()


def fetch(request):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
        return answer.read()


def get(path, parse=json.loads):
    server = json.loads(Path(os.environ["TRAINYARD_HOME"], "server.json").read_text())
    request = urllib.request.Request(f"{server['url']}/api/v1{path}")
    request.add_header("Authorization", f"Bearer {server['token']}")
    return parse(fetch(request))


def measure(what, work, times=1):
    seconds = []
    for _ in range(times):
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
    print(f"{what:<58}{1000 * statistics.median(seconds):>9,.0f} ms")


def peak_megabytes(pid):
    """Of a process and its children."""
    own = int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return own + sum(peak_megabytes(child) for children in lists for child in children.read_text().split())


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
        while not has_all_series(f"http://127.0.0.1:{port}/data/plugin/scalars"):
            assert tensorboard.poll() is None, "TensorBoard has ended"
            time.sleep(0.02)
        figures = time.perf_counter() - started, peak_megabytes(tensorboard.pid)
        tensorboard.terminate()
    return figures


def read_with_trainyard(job):
    trainctl("server", "stop")
    started = time.perf_counter()
    trainctl("server", "start")
    points = get(f"/jobs/{job}/curves?format=packed", lambda packed: len(packed) - packed.index(b"\n") - 1) / 24
    seconds = time.perf_counter() - started
    assert points == 2_000_000
    return seconds, peak_megabytes(json.loads(Path(os.environ["TRAINYARD_HOME"], "server.json").read_text())["pid"])


def measure_curves():
    job = trainctl("run", "--", "sh", "-c", 'exec "$0" write "$TRAINYARD_OUTPUT_DIR"', BIN / "bench-curves")
    folder = json.loads(trainctl("wait", job, "--json"))["outputFolder"]
    rounds = [(read_with_trainyard(job), read_with_tensorboard(folder)) for _ in range(7)]
    for name, figures in zip(("Trainyard", "TensorBoard"), zip(*rounds)):
        seconds, megabytes = map(statistics.median, zip(*figures))
        print(f"{'2 million points, from the start of ' + name:<58}{1000 * seconds:>9,.0f} ms{megabytes:>6.0f} MB")
    median, slowest = map(float, subprocess.check_output([BIN / "bench-curves", "frames"]).split())
    print(f"{'A frame of zooming or panning a million points':<58}{median:>9.1f} ms, at most {slowest:.1f}")


def main():
    measure("First command, which starts the server", lambda: trainctl("list"))
    measure("trainctl run --follow -- true", lambda: trainctl("run", "--follow", "--", "true"), 21)

    Path("example.yaml").write_text("template: fashion-mnist")
    measure("The Fashion-MNIST template, start to end", lambda: trainctl("wait", trainctl("submit", "example.yaml")))
    print(" ", json.loads(trainctl("show", "fashion-mnist", "--json"))["lastOutput"])

    measure_curves()

    trainctl("server", "stop")
    printing = f"yes '{LINE}' | head -c {LOG_BYTES}"
    measure("2 GB redirected to a file, and synced", lambda: subprocess.run(["sh", "-c", f"{printing} >f; sync f"]))
    os.remove("f")
    flood = ["run", "--name", "flood", "--", "sh", "-c", printing]
    measure("A job that prints 2 GB", lambda: trainctl("wait", trainctl(*flood)))
    logs = f"/jobs/{json.loads(trainctl('show', 'flood', '--json'))['id']}/logs"
    measure("The last 200 lines of that log", lambda: get(f"{logs}/lines?from=-200&count=200"), 21)
    measure("200 lines from its middle", lambda: get(f"{logs}/lines?from=10000000&count=200"), 21)
    log = Path(os.environ["TRAINYARD_HOME"], logs[1:].removesuffix("logs"), "attempts/1/worker-0/log")
    for what, query, options in [("a word", "q=nan", ["-iF", "nan"]),
                                 ("an expression", "regex=true&q=loss=[1-9]", ["loss=[1-9]"])]:
        measure(f"A search of all of it for {what} that it lacks", lambda: get(f"{logs}/search?{query}"), 5)
        measure("  The same with ripgrep", lambda: subprocess.run(["rg", "-n", *options, log]), 5)
    server = json.loads(Path(os.environ["TRAINYARD_HOME"], "server.json").read_text())
    print(f"{'  The peak memory of the server':<58}{peak_megabytes(server['pid']):>9.0f} MB")


BIN = Path(sys.argv[1]).resolve()
TRAINCTL = BIN / "trainctl"
TENSORBOARD = Path(sys.argv[2]).absolute()
with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.environ["TRAINYARD_HOME"] = f"{folder}/data"
    os.environ["XDG_RUNTIME_DIR"] = folder
    os.environ.pop("TRAINYARD_URL", None)
    try:
        main()
    finally:
        trainctl("server", "stop")
