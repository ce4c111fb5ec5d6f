"""A real personal server in a temporary data folder, for the fault runs and the benchmarks."""

import contextlib
import http.client
import json
import os
import signal
import socket
import sqlite3
import subprocess
import tempfile
import time
from pathlib import Path

UNFINISHED = "queued,preparing,running,paused,stopping"
IS_SANITIZED = "SANITIZED" in os.environ  # Then figures of memory say nothing.


def wait_until(condition, what):
    """The deadline is one that only a real hang reaches."""
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline, f"this never came true: {what}"
        time.sleep(0.005)
    return value


def megabytes(pid, figure="VmHWM"):
    return int(Path(f"/proc/{pid}/status").read_text().split(figure + ":")[1].split()[0]) / 1024


def is_alive(pid):
    with contextlib.suppress(OSError):
        return any(path.read_text().rpartition(") ")[2][0] not in "ZX"
                   for path in Path(f"/proc/{pid}/task").glob("*/stat"))
    return False


class Client:
    """One connection, which is kept open."""

    def __init__(self, address):
        self.token = address["token"]
        self.connection = http.client.HTTPConnection(address["url"].removeprefix("http://"), timeout=120)

    def send(self, method, path, body=None, headers=None):
        self.connection.request(method, "/api/v1" + path, json.dumps(body) if body else None,
                                {"Authorization": f"Bearer {self.token}", **(headers or {})})
        answer = self.connection.getresponse()
        text = answer.read()
        return answer.status, json.loads(text) if "json" in answer.getheader("Content-Type", "") else text

    def must(self, method, path, body=None):
        status, answer = self.send(method, path, body)
        assert status < 300, answer
        return answer

    def job(self, id):
        return self.must("GET", f"/jobs/{id}")

    def jobs(self, query=""):
        found, cursor = [], ""
        while cursor is not None:
            page = self.must("GET", f"/jobs?limit=1000&cursor={cursor}&{query}")
            found += page["items"]
            cursor = page["next"]
        return found

    def await_status(self, job, status, attempt=None):
        def reached():
            now = self.job(job)
            assert now["status"] == status or not now.get("endedAt"), (now["name"], now["status"], now["reason"])
            return now["status"] == status and attempt in (None, now["attempt"])

        wait_until(reached, f"{job} is {status}")

    def await_idle(self):
        wait_until(lambda: not self.must("GET", f"/jobs?limit=1&status={UNFINISHED}")["items"], "all jobs have ended")


class Server:
    def __init__(self, programs):
        self.programs = Path(programs).resolve()
        self.temporary = tempfile.TemporaryDirectory()
        self.home = Path(self.temporary.name)
        self.data = self.home / "data"
        self.environment = {"PATH": "/usr/bin:/bin", "HOME": str(self.home), "XDG_RUNTIME_DIR": str(self.home),
                            "TRAINYARD_HOME": str(self.data), "LANG": "C.UTF-8"}
        self.address = None
        self.before_cleanup = lambda: None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        for pid in self.runners():
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGTERM)
        wait_until(lambda: not self.runners(), "the runners have ended")
        self.before_cleanup()
        self.temporary.cleanup()

    def start(self):
        def has_started():
            subprocess.run([self.programs / "trainyard-server", "--detach"], env=self.environment, check=True)
            self.address = json.loads((self.data / "server.json").read_text())
            return is_alive(self.address["pid"])

        wait_until(has_started, "the server runs")  # A child that a killed one had just forked holds the lock briefly.
        return self.client()

    def kill(self):
        if self.address:
            pid, self.address = self.address["pid"], None
            os.kill(pid, signal.SIGKILL)
            wait_until(lambda: not is_alive(pid), "the server has ended")

    def stop(self):
        done = self.trainctl("server", "stop")
        assert done.returncode == 0, done.stderr
        self.address = None

    def client(self):
        return Client(self.address)

    def connect(self, request, buffer=None):
        """Sends these bytes, with the headers that let it in where they have TOKEN."""
        connection = socket.socket()
        if buffer:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, buffer)
        connection.settimeout(120)
        connection.connect(("127.0.0.1", int(self.address["url"].rpartition(":")[2])))
        headers = f"Host: here\r\nAuthorization: Bearer {self.address['token']}"
        connection.sendall(request.replace(b"TOKEN", headers.encode(), 1))
        return connection

    def trainctl(self, *arguments):
        return subprocess.run([self.programs / "trainctl", *arguments], env=self.environment, cwd=self.home,
                              capture_output=True, text=True)

    def runners(self):
        """Those whose run folder is in this data folder."""
        found = []
        for path in Path("/proc").glob("[0-9]*/cmdline"):
            with contextlib.suppress(OSError):
                words = path.read_bytes().split(b"\0")
                if words[0].endswith(b"trainyard-runner") and any(w.startswith(bytes(self.data)) for w in words):
                    found.append(int(path.parent.name))
        return found

    @contextlib.contextmanager
    def database(self):
        """What is changed in it is committed at the end."""
        with contextlib.closing(sqlite3.connect(self.data / "trainyard.db")) as database, database:
            yield database

    def verify_database(self):
        with self.database() as database:
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            assert not database.execute("PRAGMA foreign_key_check").fetchall()
