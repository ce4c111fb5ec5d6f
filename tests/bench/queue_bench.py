"""Measures submitting beside pueue and task-spooler, and the runner.

Arguments: the programs' folder, and the folder that has pueue.
"""

import concurrent.futures
import contextlib
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from measuring import CLIENTS, Server, megabytes, milliseconds, share_of_core, show, submit_many, wait_until


@contextlib.contextmanager
def peers(server):
    """Gives a function that runs one of their commands."""
    environment = server.environment | {"PATH": f"{PUEUE}:/usr/bin:/bin", "TS_SOCKET": f"{server.home}/spooler",
                                        "TMPDIR": str(server.home)}

    def run(*command):
        return subprocess.run(command, env=environment, cwd=server.home, stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL).returncode == 0

    with subprocess.Popen([f"{PUEUE}/pueued"], env=environment, stdout=subprocess.DEVNULL) as daemon:
        try:
            wait_until(lambda: run("pueue", "status") and run("tsp"), "the peers are ready")
            yield run
        finally:
            daemon.terminate()
            run("tsp", "-K")


def measure_starts():
    with Server(PROGRAMS) as server, peers(server) as run:
        client = server.client()
        pipe = server.home / "started"
        os.mkfifo(pipe)
        command = ["sh", "-c", f"echo > {pipe}"]
        ways = {"trainctl": lambda n: run(server.programs / "trainctl", "run", "--name", f"c{n}", "--", *command),
                "pueue": lambda n: run("pueue", "add", "--", command[-1]),
                "the API": lambda n: client.must("POST", "/jobs", {"name": f"a{n}", "command": command}),
                "task-spooler": lambda n: run("tsp", *command)}
        times = {name: [] for name in ways}
        for number in range(21):
            for name, submit in ways.items():
                time.sleep(0.1 + number % 7 * 0.043)  # pueue looks at its queue at intervals.
                started = time.perf_counter()
                assert submit(number), name
                pipe.read_text()
                times[name].append(time.perf_counter() - started)
        for name, seconds in times.items():
            show(f"Submit to process started, through {name}", milliseconds(seconds))


def rate_of_pueue():
    with Server(PROGRAMS) as server, peers(server) as run, concurrent.futures.ThreadPoolExecutor(CLIENTS) as pool:
        assert run("pueue", "pause")
        started = time.perf_counter()
        assert all(pool.map(lambda _: run("pueue", "add", "true"), range(1000)))
        return 1000 / (time.perf_counter() - started)


def measure_rates():
    rounds = []
    for _ in range(5):
        with Server(PROGRAMS) as server:
            server.client().must("POST", "/queue/pause")
            times = submit_many(server, range(10_000))
            rounds.append([count / seconds for count, seconds in [
                (10_000, times[-1] - times[0]), (1000, times[1000] - times[0]), (1000, times[-1] - times[-1001])]])
    for part, rates in zip(["10,000 jobs", "the first 1,000 of them", "the last 1,000"], zip(*rounds)):
        show(f"Submitting {part} from {CLIENTS} clients", f"{statistics.median(rates):,.0f} a second")

    show(f"Submitting 1,000 jobs to pueue from {CLIENTS} clients",
         f"{statistics.median(rate_of_pueue() for _ in range(5)):,.0f} a second")


def measure_runner():
    with Server(PROGRAMS) as server:
        server.client().must("POST", "/jobs", {"name": "sleeper", "command": "sleep 600", "stopGrace": "1s"})
        runner = wait_until(server.runners, "the runner has started")[0]
        time.sleep(1)
        show("The runner in its first minute", f"{share_of_core([runner], 10)}, {megabytes(runner):.1f} MB")


PROGRAMS, PUEUE = sys.argv[1], Path(sys.argv[2]).absolute()
measure_starts()
measure_rates()
measure_runner()
