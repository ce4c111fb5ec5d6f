"""Measures submitting, and the server under many jobs, beside pueue and task-spooler.

Arguments: the programs' folder, and the folder that has pueue.
"""

import concurrent.futures
import contextlib
import json
import os
import selectors
import socket
import statistics
import subprocess
import sys
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "faults"))
from server import Server, megabytes, wait_until  # noqa: E402

CLIENTS = 16


def show(what, figure):
    print(f"{what:<74}{figure}", flush=True)


def cpu_seconds(pid):
    return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def share_of_core(pid, seconds):
    before = cpu_seconds(pid)
    time.sleep(seconds)
    return f"{100 * (cpu_seconds(pid) - before) / seconds:.3f} % of a core"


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
                submit(number)
                pipe.read_text()
                times[name].append(time.perf_counter() - started)
        for name, seconds in times.items():
            show(f"Submit to process started, through {name}", f"{1000 * statistics.median(seconds):.1f} ms")


def submit_many(server, names):
    """From one thread, so that the clients cost little. Gives the time of each reply."""
    names = iter(names)
    selector = selectors.DefaultSelector()
    head = f"POST /api/v1/jobs HTTP/1.1\r\nHost: here\r\nAuthorization: Bearer {server.address['token']}\r\n"

    def send(connection):
        if (name := next(names, None)) is None:
            selector.unregister(connection)
            return connection.close()
        body = json.dumps({"name": f"job-{name}", "command": "true"})
        connection.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())

    times = [time.perf_counter()]
    for _ in range(CLIENTS):
        connection = socket.create_connection(("127.0.0.1", int(server.address["url"].rpartition(":")[2])))
        selector.register(connection, selectors.EVENT_READ)
        send(connection)
    while selector.get_map():
        for key, _ in selector.select():
            answer = key.fileobj.recv(1 << 16)
            while not answer.endswith(b"}\n"):
                answer += key.fileobj.recv(1 << 16)
            assert answer.startswith(b"HTTP/1.1 201"), answer
            times.append(time.perf_counter())
            send(key.fileobj)
    return times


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

    with Server(PROGRAMS) as server, peers(server) as run, concurrent.futures.ThreadPoolExecutor(CLIENTS) as pool:
        run("pueue", "pause")
        started = time.perf_counter()
        assert all(pool.map(lambda _: run("pueue", "add", "true"), range(1000)))
        show(f"Submitting 1,000 jobs to pueue from {CLIENTS} clients",
             f"{1000 / (time.perf_counter() - started):,.0f} a second")


def measure_idling():
    with Server(PROGRAMS) as server:
        client = server.client()
        job = client.must("POST", "/jobs", {"name": "sleeper", "command": "sleep 600", "stopGrace": "1s"})
        runner = wait_until(server.runners, "the runner has started")[0]
        client.must("POST", "/queue/pause")
        submit_many(server, range(5000))
        show("The runner in its first minute", f"{share_of_core(runner, 10)}, {megabytes(runner):.1f} MB")
        client.must("POST", f"/jobs/{job['id']}/stop")
        wait_until(lambda: not server.runners(), "the runner has ended")
        time.sleep(1)
        show("The idle server with 5,000 jobs queued", share_of_core(server.address["pid"], 10))


def measure_many(count):
    with Server(PROGRAMS) as server:
        client = server.client()
        client.must("POST", "/queue/pause")
        for number in range(count // 1000):
            sweep = {"name": f"sweep-{number}", "command": "true", "sweep": {"seed": list(range(1000))}}
            client.must("POST", f"/groups/{client.must('POST', '/jobs', sweep)['group']}/stop")
        server.kill()
        started = time.perf_counter()
        client = server.start()
        client.connection.request("GET", "/api/v1/watch", headers={"Authorization": f"Bearer {client.token}"})
        stream = client.connection.getresponse()
        while stream.readline() != b"event: ready\n":
            pass
        show(f"The server's start until a client has all of {count:,} stored jobs",
             f"{1000 * (time.perf_counter() - started):,.0f} ms, {megabytes(server.address['pid']):.0f} MB")


PROGRAMS, PUEUE = sys.argv[1], Path(sys.argv[2]).absolute()
measure_starts()
measure_rates()
measure_idling()
measure_many(10_000)
measure_many(100_000)
