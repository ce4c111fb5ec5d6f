"""200 clients on the change stream, half of which never read, beside slow and oversized requests.

Arguments: the programs' folder, and optionally the number of jobs that are submitted meanwhile.
"""

import contextlib
import selectors
import sys
import threading

from server import IS_SANITIZED, Server, megabytes, wait_until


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


def main(programs, jobs=400):
    with Server(programs) as server, contextlib.ExitStack() as stack:
        client = server.client()
        client.must("POST", "/queue/pause")
        watch = b"GET /api/v1/watch HTTP/1.1\r\nTOKEN\r\n\r\n"
        readers = [stack.enter_context(server.connect(watch)) for _ in range(100)]
        for _ in range(100):
            stack.enter_context(server.connect(watch, buffer=4096))
        stalled = [b"GET /api/v1/jobs HTTP/1.1\r\nHo",
                   b"POST /api/v1/jobs HTTP/1.1\r\nTOKEN\r\nContent-Length: 9\r\n\r\n{"]
        for head in stalled * 50:
            stack.enter_context(server.connect(head))
        served = []
        threading.Thread(target=read_all, args=(readers, b'"the-last"', served), daemon=True).start()

        # Each change has the description, so 400 jobs are 800 MB for the clients that never read.
        for number in range(int(jobs)):
            client.must("POST", "/jobs", {"name": f"job-{number}", "command": "true", "description": "x" * 20_000})
        for _ in range(50):
            oversized = server.connect(b"POST /api/v1/jobs HTTP/1.1\r\nTOKEN\r\nContent-Length: 9999999999\r\n\r\n{")
            assert stack.enter_context(oversized).recv(12) == b"HTTP/1.1 413"
        client.must("POST", "/jobs", {"name": "the-last", "command": "true"})
        wait_until(lambda: len(served) == len(readers), "every client that reads has the last job")
        peak = megabytes(server.address["pid"])
        print(f"{jobs} jobs: the server's memory peaked at {peak:.0f} MB")
        assert IS_SANITIZED or peak < 150 + int(jobs) / 10  # A waiting job is in memory, with its description.


main(*sys.argv[1:])
