"""Kills the server, or hangs up on it, in the middle of each action on many jobs. Argument: the programs' folder."""

import json
import select
import sys

from server import Server, wait_until

JOBS = 600


def count(server, condition):
    with server.database() as database:
        return database.execute(f"SELECT count(*) FROM jobs WHERE {condition}").fetchone()[0]


def is_journaled(server):
    with server.database() as database:
        return bool(database.execute("SELECT * FROM batch_progress").fetchall())


def interrupt(server, how, action, jobs):
    body = json.dumps({"action": action, "jobs": jobs}).encode()
    head = b"POST /api/v1/jobs/batch HTTP/1.1\r\nTOKEN\r\nContent-Length: %d\r\n\r\n" % len(body)
    with server.connect(head + body) as connection:
        wait_until(lambda: is_journaled(server) or select.select([connection], [], [], 0)[0], f"{action} has begun")
        if how == "kill":
            server.kill()
    if how == "kill":
        server.start()
    wait_until(lambda: not is_journaled(server), f"the batch of {action} has ended")


def check_each_action(server, how):
    client = server.client()
    whole = {"cpus": client.must("GET", "/server")["machine"]["total"]["cpus"]}
    holder = client.must("POST", "/jobs", {"name": "holder", "command": "sleep 600", "compute": whole})["id"]
    client.await_status(holder, "running")
    sweep = client.must("POST", "/jobs", {"name": "many", "sweep": {"n": list(range(JOBS))}, "compute": whole,
                                          "command": ["sh", "-c", f"touch {server.home}/started"]})["group"]
    interrupt(server, how, "stop", [sweep])
    assert count(server, "status = 'stopped'") == JOBS
    interrupt(server, how, "rerun", [sweep])
    assert count(server, "status = 'queued' AND document ->> 'groupName' = 'many-2'") == JOBS
    interrupt(server, how, "delete", [sweep])
    assert count(server, "purge_at IS NOT NULL") == JOBS
    interrupt(server, how, "restore", [sweep])
    assert count(server, "purge_at IS NULL AND document ->> 'groupName' = 'many'") == JOBS
    interrupt(server, how, "activate", [sweep])
    assert count(server, "status = 'queued'") == 2 * JOBS
    with server.database() as database:
        sweeps = [row[0] for row in database.execute("SELECT DISTINCT document ->> 'group' FROM jobs") if row[0]]
    assert len(sweeps) == 2
    interrupt(server, how, "stop", [holder, *sweeps])
    server.client().await_idle()
    assert count(server, "status = 'stopped'") == 2 * JOBS + 1 and not (server.home / "started").exists()


def main(programs):
    for how in "kill", "hang up":
        with Server(programs) as server:
            check_each_action(server, how)


main(*sys.argv[1:])
