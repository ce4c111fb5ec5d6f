"""Goes far past each limit, with the server's memory capped. Argument: the programs' folder."""

import contextlib
import gzip
import json
import resource
import sys
import tarfile
import time

from server import IS_SANITIZED, Server, megabytes, wait_until

CAP = 128 << 20


def post(path, body, length=None):
    body = body if isinstance(body, bytes) else (body if isinstance(body, str) else json.dumps(body)).encode()
    return f"POST /api/v1/{path} HTTP/1.1\r\nTOKEN\r\nContent-Length: {length or len(body)}\r\n\r\n".encode() + body


def job(**keys):
    return post("jobs", {"name": "big", "command": "true"} | keys)


def archive_of_one(size):
    entry = tarfile.TarInfo("zeros")
    entry.size = size
    return gzip.compress(entry.tobuf()) + gzip.compress(bytes(1 << 20)) * (size >> 20)


def archive_of_many(count):
    entry = tarfile.TarInfo("folder")
    entry.type = tarfile.DIRTYPE
    return gzip.compress(entry.tobuf() * count + bytes(1024), 1)


def cases():
    laughs = "a0: &a0 [x, x]\n" + "".join(f"a{i}: &a{i} [*a{i - 1}, *a{i - 1}]\n" for i in range(1, 60))
    return [("a body of 1 TB", post("jobs", "", 10**12), 413, "1 MiB"),
            ("aliases that double 60 times", post("jobs", laughs), 413, "aliases expanded"),
            ("JSON 500,000 levels deep", post("jobs", "[" * 500_000), 413, "64 levels"),
            ("YAML 250,000 levels deep", post("jobs", "a: " + "[" * 250_000), 413, "64 levels"),
            ("a snapshot of 1 TB", post("snapshots", "", 10**12), 413, "500 MiB"),
            ("a snapshot that unpacks to 6 GiB", post("snapshots", archive_of_one(6 << 30)), 413, "500 MiB"),
            ("a snapshot of 150,000 entries", post("snapshots", archive_of_many(150_000)), 413, "100,000"),
            ("100,000 tasks", job(deployment={"type": "mpi", "workers": 100_000}), 422, "1,024"),
            ("a sweep of 10^12 jobs", job(sweep={key: list(range(1000)) for key in "abcd"}), 422, "1,024"),
            ("a header of 1 MB", b"GET /api/v1/jobs HTTP/1.1\r\nTOKEN\r\nA: " + b"a" * 10**6, 400, "header limit")]


def verify_refusal(server, what, request, status, cause):
    started = time.perf_counter()
    with contextlib.closing(server.connect(request)) as connection:
        answer = b""
        while not answer.endswith(b"}\n"):
            piece = connection.recv(1 << 16)
            assert piece, f"{what}: the server hung up"
            answer += piece
    print(f"{what}: refused in {1000 * (time.perf_counter() - started):.0f} ms")
    assert answer.startswith(b"HTTP/1.1 %d" % status) and cause.encode() in answer.replace(b"1024", b"1,024"), answer


def main(programs):
    with Server(programs) as server, contextlib.ExitStack() as stack:
        pid = server.address["pid"]
        if not IS_SANITIZED:
            resource.prlimit(pid, resource.RLIMIT_DATA, (CAP + int(megabytes(pid, "VmData")) * 2**20, -1))
        for case in cases():
            verify_refusal(server, *case)

        watch = b"GET /api/v1/watch HTTP/1.1\r\nTOKEN\r\n\r\n"
        for _ in range(500):
            assert stack.enter_context(server.connect(watch)).recv(12) == b"HTTP/1.1 200"
        verify_refusal(server, "a 501st client of the change stream", watch, 429, "500 clients")
        stack.close()

        def is_served():
            with contextlib.closing(server.connect(watch)) as connection:
                return connection.recv(12) == b"HTTP/1.1 200"

        wait_until(is_served, "the change stream has room again")
        client = server.client()
        client.must("POST", "/jobs", {"name": "afterwards", "command": "true"})
        client.await_idle()
        assert [job["status"] for job in client.jobs()] == ["completed"]
        wait_until(lambda: all(path.name == ".objects" for path in server.data.glob("s*/*")),
                   "the refused snapshots are gone")
        print(f"The server's memory peaked at {megabytes(pid):.0f} MB")


main(*sys.argv[1:])
