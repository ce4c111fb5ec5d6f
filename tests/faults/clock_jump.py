"""Sets the server's clock a day ahead and a day back, with libfaketime. Argument: the programs' folder."""

import json
import sys
import time
from datetime import datetime
from pathlib import Path

from server import Server, wait_until

DAY = 86_400


def submit(server, name, command, **more):
    return server.client().must("POST", "/jobs", {"name": name, "command": command, "workdir": str(server.home),
                                                  "compute": {"cpus": 0.01, "pricePerHour": 1}} | more)["id"]


def jump(server, seconds):
    (server.home / "offset.new").write_text(f"{seconds:+}\n")
    (server.home / "offset.new").rename(server.home / "offset")


def verify_order(server):
    client = server.client()
    client.must("POST", "/queue/pause")
    cpus = client.must("GET", "/server")["machine"]["total"]["cpus"]
    names = []
    for offset in [0, DAY, -DAY, 0, -2 * DAY, DAY]:
        jump(server, offset)
        names.append(f"job-{len(names)}")
        id = submit(server, names[-1], f"echo {names[-1]} >> order", compute={"cpus": cpus})
        created = datetime.fromisoformat(client.job(id)["createdAt"]).timestamp()
        assert abs(created - offset - time.time()) < DAY / 2, "the server's clock has not jumped"
    server.kill()
    client = server.start()
    client.must("POST", "/queue/resume")
    client.await_idle()
    assert (server.home / "order").read_text().split() == names
    jump(server, -DAY)
    names.append("after a restart")
    submit(server, names[-1], "true")
    assert [job["name"] for job in client.jobs()] == names[::-1]
    assert [job["name"] for job in sorted(client.jobs(), key=lambda job: job["listedAt"])] == names


def verify_limits(server):
    """The pause is an event of the first attempt that lies a day after its start."""
    jump(server, 0)
    client = server.client()
    script = 'until [ -e "end-$TRAINYARD_ATTEMPT" ]; do sleep 0.05; done; [ "$TRAINYARD_ATTEMPT" = 2 ]'
    id = submit(server, "limited", script, timeLimit="1h", costLimit=2, backoffLimit=1)
    client.await_status(id, "running")
    jump(server, DAY)
    client.must("POST", f"/jobs/{id}/pause")
    client.must("POST", f"/jobs/{id}/activate")
    client.must("POST", "/queue/pause")
    (server.home / "end-1").touch()
    client.await_status(id, "queued", 2)

    # Its retry is due a few seconds after a time that is now two days away.
    jump(server, -DAY)
    client.must("POST", "/queue/resume")
    client.await_status(id, "running", 2)
    launch = json.loads(Path(server.data, "jobs", id, "attempts/2/worker-0/launch.json").read_text())
    assert 3_000_000 < launch["timeLimitMs"] < 3_600_000 and 6_600_000 < launch["costLimitMs"] < 7_200_000, launch
    (server.home / "end-2").touch()
    client.await_status(id, "completed", 2)
    history = [event["status"] for event in client.must("GET", f"/jobs/{id}/events")["items"] if event["status"]]
    assert history[0] == "queued" and history[-3:] == ["preparing", "running", "completed"], history


def verify_progress(server):
    jump(server, DAY)
    client = server.client()
    script = ("echo 'epoch 1/3 loss=0.9'; until [ -e set-back ]; do sleep 0.05; done; "
              "for step in 2 3 4 5 6 7; do echo 'epoch 2/3 loss=nan'; done; sleep 600")
    id = submit(server, "progressing", script)
    wait_until(lambda: client.job(id)["progress"]["epoch"] == 1, "the first epoch shows")
    jump(server, 0)
    (server.home / "set-back").touch()
    wait_until(lambda: client.job(id)["progress"]["epoch"] == 2, "the second epoch shows")
    wait_until(lambda: client.job(id)["attempts"][0]["health"], "the warning comes")


def main(programs):
    server = Server(programs)
    jump(server, 0)
    server.environment |= {"LD_PRELOAD": str(next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"))),
                           "FAKETIME_TIMESTAMP_FILE": f"{server.home}/offset", "FAKETIME_NO_CACHE": "1",
                           "FAKETIME_DONT_FAKE_MONOTONIC": "1", "NO_FAKE_STAT": "1"}
    with server:
        verify_order(server)
        verify_limits(server)
        verify_progress(server)


main(*sys.argv[1:])
