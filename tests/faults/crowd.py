"""200 clients on the change stream, half of which never read, beside slow and oversized requests.

Arguments: the programs' folder, and optionally the number of jobs that are submitted meanwhile.
"""

import contextlib
import selectors
import socket
import sys
import threading

from server import Server, megabytes, wait_until


def opened(server, head, buffer=None):
    connection = socket.socket()
    if buffer:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, buffer)
    connection.settimeout(120)
    connection.connect(("127.0.0.1", int(server.address["url"].rpartition(":")[2])))
    connection.sendall(head.replace("TOKEN", f"Host: here\r\nAuthorization: Bearer {server.address['token']}").encode())
    return connection


def read_all(connections, last, served):
    """Until each has been sent the name of the last job."""
    selector = selectors.DefaultSelector()
    for connection in connections:
        selector.register(connection, selectors.EVENT_READ, b"")
    while selector.get_map():
        for key, _ in selector.select():
            piece = key.fileobj.recv(1 << 20)
            assert piece, "a client that reads was cut off"
            if last in key.data + piece:
                served.append(selector.unregister(key.fileobj))
            else:
                selector.modify(key.fileobj, selectors.EVENT_READ, piece[-len(last):])


def verify_refusals(server):
    post = "POST /api/v1/{} HTTP/1.1\r\nTOKEN\r\nContent-Length: {}\r\n\r\n"
    laughs = "a0: &a0 [x, x]\n" + "".join(f"a{i}: &a{i} [*a{i - 1}, *a{i - 1}]\n" for i in range(1, 60))
    for request, cause in [(post.format("jobs", 10**12), "1 MiB"),
                           (post.format("snapshots", 10**12), "500 MiB"),
                           (post.format("jobs", len(laughs)) + laughs, "aliases expanded"),
                           (post.format("jobs", 500_000) + "[" * 500_000, "64 levels")]:
        with contextlib.closing(opened(server, request)) as connection:
            answer = b""
            while not answer.endswith(b"}\n"):
                answer += connection.recv(1 << 16)
        assert answer.startswith(b"HTTP/1.1 413") and cause.encode() in answer, answer
    status, answer = server.client().send(
        "POST", "/jobs", {"name": "wide", "command": "true", "deployment": {"type": "mpi", "workers": 100_000}})
    assert status == 422 and "1,024" in answer["detail"].replace("1024", "1,024"), answer


def main(programs, jobs=400):
    with Server(programs) as server, contextlib.ExitStack() as stack:
        client = server.client()
        client.must("POST", "/queue/pause")
        watch = "GET /api/v1/watch HTTP/1.1\r\nTOKEN\r\n\r\n"
        readers = [stack.enter_context(opened(server, watch)) for _ in range(100)]
        for _ in range(100):
            stack.enter_context(opened(server, watch, buffer=4096))
        stalled = ["GET /api/v1/jobs HTTP/1.1\r\nHo",
                   "POST /api/v1/jobs HTTP/1.1\r\nTOKEN\r\nContent-Length: 9\r\n\r\n{"]
        for head in stalled * 50:
            stack.enter_context(opened(server, head))
        served = []
        threading.Thread(target=read_all, args=(readers, b'"the-last"', served), daemon=True).start()

        # Each change has the description, so 400 jobs are 800 MB for the clients that never read.
        for number in range(int(jobs)):
            client.must("POST", "/jobs", {"name": f"job-{number}", "command": "true", "description": "x" * 20_000})
        verify_refusals(server)
        client.must("POST", "/jobs", {"name": "the-last", "command": "true"})
        wait_until(lambda: len(served) == len(readers), "every client that reads has the last job")
        peak = megabytes(server.address["pid"])
        print(f"{jobs} jobs: the server's memory peaked at {peak:.0f} MB")
        assert peak < 400 + int(jobs) / 5


main(*sys.argv[1:])
