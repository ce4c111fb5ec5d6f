"""What the benchmarks share."""

import contextlib
import json
import mmap
import os
import selectors
import socket
import statistics
import subprocess
import sys
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "faults"))
from server import Server, megabytes, wait_until  # noqa: E402, F401

CLIENTS = 16


def show(what, figure):
    print(f"{what:<74}{figure}", flush=True)


def milliseconds(seconds):
    """The median."""
    middle = 1000 * statistics.median(seconds)
    return f"{middle:,.0f} ms" if middle >= 20 else f"{middle:.1f} ms"


def timed(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def share_of_core(pids, seconds):
    def used():
        return sum(time.clock_gettime(~pid << 3 | 2) for pid in pids)  # What clock_getcpuclockid gives.

    before = used()
    time.sleep(seconds)
    return f"{100 * (used() - before) / seconds:.3f} % of a core"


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
        ready = selector.select(120)
        assert ready, "the server does not answer"
        for key, _ in ready:
            answer = b""
            while not answer.endswith(b"}\n"):
                piece = key.fileobj.recv(1 << 16)
                assert piece, "the server has closed the connection"
                answer += piece
            assert answer.startswith(b"HTTP/1.1 201"), answer
            times.append(time.perf_counter())
            send(key.fileobj)
    return times


class Screen:
    """An X server whose pixels can be read, so that a figure ends where a user would see the result."""

    def __init__(self, server):
        self.server = server

    def __enter__(self):
        self.x = subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1440x920x24", "-nolisten", "tcp",
                                   "-noreset", "-fbdir", self.server.home], stdout=subprocess.PIPE,
                                  stderr=subprocess.DEVNULL, text=True)
        self.environment = self.server.environment | {"DISPLAY": f":{self.x.stdout.readline().strip()}"}
        file = os.open(self.server.home / "Xvfb_screen0", os.O_RDONLY)
        self.pixels = mmap.mmap(file, 0, prot=mmap.PROT_READ)
        os.close(file)
        return self

    def __exit__(self, *_):
        self.x.terminate()
        self.x.wait()

    @contextlib.contextmanager
    def showing(self, program, *arguments):
        with subprocess.Popen([self.server.programs / program, *arguments], env=self.environment, text=True,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            try:
                yield process
            finally:
                process.kill()

    def has(self, color):
        """Looks at every fourth row, which takes well under a millisecond."""
        row = 1440 * 4
        pixel = color.to_bytes(3, "little")
        return any(self.pixels.find(pixel, start, start + row) >= 0 for start in range(4096, len(self.pixels), 4 * row))

    def await_color(self, color, present=True):
        deadline = time.monotonic() + 60
        while self.has(color) != present:
            assert time.monotonic() < deadline, f"the screen never {'showed' if present else 'lost'} {color:06x}"
            time.sleep(0.002)
