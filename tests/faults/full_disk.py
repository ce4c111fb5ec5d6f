"""Fills the server's disk from outside while jobs run and wait, and makes room again.

Argument: the programs' folder. It runs in a mount namespace of its own, as under `unshare -rm`.
"""

import contextlib
import shutil
import subprocess
import sys

from server import Server, wait_until

LINES = 200_000


def fill(ballast):
    with open(ballast, "ab", buffering=0) as file, contextlib.suppress(OSError):
        while file.write(bytes(4096)):
            pass


def verify_restarts(server):
    """Each time something else takes the room that the server has left."""
    client = server.start()
    client.must("POST", "/queue/pause")
    job = client.must("POST", "/jobs", {"name": "patient", "command": "true"})["id"]
    ballast = server.data / "ballast"
    fill(ballast)
    client.must("POST", "/queue/resume")
    assert client.job(job)["reasonCode"] == "disk_full"
    for end in (server.stop, server.kill, server.stop, server.stop):
        end()
        fill(ballast)
        client = server.start()
    client.must("DELETE", "/jobs/" + client.jobs("name=talker")[0]["id"] + "?purge=true")
    ballast.unlink()
    client.await_status(job, "completed")


def verify_copy(server):
    """The code fits once, as a snapshot, and not a second time."""
    client = server.client()
    (server.home / "code").mkdir()
    (server.home / "code/model.pt").write_bytes(b"x" * (shutil.disk_usage(server.data).free * 2 // 3))
    job = client.must("POST", "/jobs", {"name": "large", "command": "true", "code": str(server.home / "code")})["id"]
    client.await_status(job, "failed")
    assert "No space left" in client.job(job)["reason"], client.job(job)["reason"]
    client.await_status(client.must("POST", "/jobs", {"name": "next", "command": "true"})["id"], "completed")


def verify(server):
    client = server.client()

    def submit(name, command, cpus=0.01):
        return client.send("POST", "/jobs", {"name": name, "command": command, "workdir": str(server.home),
                                             "compute": {"cpus": cpus}, "description": "x" * 20_000})

    gate = "until [ -e full ]; do sleep 0.05; done; "
    talker, quiet = (submit(name, gate + command)[1]["id"]
                     for name, command in [("talker", f"seq {LINES}"), ("quiet", "touch ended")])
    wait_until(lambda: [client.job(id)["status"] for id in (talker, quiet)] == ["running"] * 2, "both run")
    client.must("POST", "/queue/pause")

    ballast = server.data / "ballast"
    fill(ballast)
    accepted = []
    while (answer := submit(f"job-{len(accepted)}", f"echo {len(accepted)} >> ran"))[0] == 201:
        accepted.append(answer[1]["id"])
    assert answer[0] == 507 and "disk is full" in answer[1]["detail"], answer
    refused = server.trainctl("run", "--", "echo", "x" * 100_000)
    assert refused.returncode != 0 and "disk is full" in refused.stderr, refused

    (server.home / "full").touch()
    wait_until((server.home / "ended").exists, "a job that prints nothing goes on")
    assert client.job(talker)["status"] == "running" and len(client.jobs()) == len(accepted) + 2

    ballast.unlink()
    client.must("POST", "/queue/resume")
    assert submit("afterwards", "true")[0] == 201
    client.await_idle()
    assert {job["status"] for job in client.jobs()} == {"completed"}
    assert sorted(map(int, (server.home / "ran").read_text().split())) == list(range(len(accepted)))
    assert client.must("GET", f"/jobs/{talker}/logs").split() == [b"%d" % (n + 1) for n in range(LINES)]
    server.kill()
    server.verify_database()
    print(f"{len(accepted)} jobs fitted into the room that the database had set aside")


def main(programs):
    server = Server(programs)
    server.data.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m,mode=700", "none", server.data], check=True)
    server.before_cleanup = lambda: subprocess.run(["umount", "--lazy", server.data], check=True)
    with server:
        verify(server)
        verify_restarts(server)
        verify_copy(server)


main(*sys.argv[1:])
