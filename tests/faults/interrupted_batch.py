"""Kills the server, or hangs up on it, in the middle of a Stop of many jobs. Argument: the programs' folder."""

import json
import sys

from server import Server, wait_until

JOBS = 1000


def count(server, status):
    with server.database() as database:
        return database.execute("SELECT count(*) FROM jobs WHERE status = ?", [status]).fetchone()[0]


def begin_stop(server, name):
    """Gives the request's connection, once some of the jobs have stopped."""
    client = server.client()
    whole = {"cpus": client.must("GET", "/server")["machine"]["total"]["cpus"]}
    holder = client.must("POST", "/jobs", {"name": name, "command": "sleep 600", "compute": whole})["id"]
    client.await_status(holder, "running")
    sweep = client.must("POST", "/jobs", {"name": name + "-sweep", "sweep": {"n": list(range(JOBS))}, "compute": whole,
                                          "command": ["sh", "-c", f"touch {server.home}/started"]})["group"]
    stopped = count(server, "stopped")
    body = json.dumps({"action": "stop", "jobs": [holder, sweep]}).encode()
    head = b"POST /api/v1/jobs/batch HTTP/1.1\r\nTOKEN\r\nContent-Length: %d\r\n\r\n" % len(body)
    connection = server.connect(head + body)
    wait_until(lambda: count(server, "stopped") > stopped, "the batch has begun")
    return connection


def main(programs):
    with Server(programs) as server:
        with begin_stop(server, "killed"):
            server.kill()
        server.start().await_idle()
        begin_stop(server, "abandoned").close()
        server.client().await_idle()
        assert count(server, "stopped") == 2 * (JOBS + 1) and not (server.home / "started").exists()
        with server.database() as database:
            assert not database.execute("SELECT * FROM pending_stops").fetchall()


main(*sys.argv[1:])
