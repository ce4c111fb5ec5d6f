"""Removes and damages parts of the data folder. Argument: the programs' folder."""

import json
import shutil
import subprocess
import sys

from server import Server, is_alive, wait_until


def submit(client, name):
    return client.must("POST", "/jobs", {"name": name, "command": "echo kept", "compute": {"cpus": 0.1}})["id"]


def verify_removed_lock(server):
    for name in ("server.lock", "server.json"):
        (server.data / name).unlink()
        assert server.trainctl("list").returncode == 0
        assert json.loads((server.data / "server.json").read_text()) == server.address
    (server.data / "server.lock").unlink()
    second = subprocess.run([server.programs / "trainyard-server"], env=server.environment, capture_output=True)
    assert b"already running" in second.stderr


def verify_damaged_records(server):
    client = server.client()
    ended = [submit(client, name) for name in ("first", "document", "both")]
    client.await_idle()
    client.must("POST", "/queue/pause")
    waiting = submit(client, "waiting")
    server.stop()
    with server.database() as database:
        database.execute("UPDATE jobs SET document = substr(document, 1, 99) WHERE name != 'first'")
        database.execute("UPDATE jobs SET summary = '{\"id' WHERE name IN ('both', 'waiting')")
        database.execute("UPDATE events SET document = '{' WHERE number = 1")
    client = server.start()
    assert [(job["name"], job["reasonCode"]) for job in client.jobs()] == [
        ("waiting", "damaged"), ("both", "damaged"), ("document", "damaged"), ("first", "completed")]
    changes = server.connect(b"GET /api/v1/watch HTTP/1.1\r\nTOKEN\r\n\r\n")
    assert b'"name":"both"' in read_until(changes, b'"name":"first"')
    for command in ("list", "list --status failed", "disk", "usage", "show both", "events first"):
        done = server.trainctl(*command.split())
        assert done.returncode == 0, (command, done.stderr)
    assert server.trainctl("logs", "both").stdout == "kept\n"
    assert "is damaged" in server.trainctl("activate", waiting).stderr
    assert server.trainctl("delete", waiting, *ended[:2]).returncode == 0
    assert [job["name"] for job in client.jobs()] == ["both"]


def read_until(connection, wanted):
    received = b""
    with connection:
        while wanted not in received:
            piece = connection.recv(1 << 16)
            assert piece
            received += piece
    return received


def verify_lost_database(server):
    server.stop()
    database = server.data / "trainyard.db"
    whole = database.read_bytes()
    for lose in (lambda: database.write_bytes(b""), database.unlink):
        lose()
        assert "is missing or empty" in server.trainctl("list").stderr
        assert len(list((server.data / "jobs").iterdir())) == 3
    database.write_bytes(whole)


def verify_other_computer(server):
    (server.data / "server.host").write_text("login2\nanother-boot\n")
    assert "The computer login2 uses" in server.trainctl("list").stderr
    second = subprocess.run([server.programs / "trainyard-server"], env=server.environment, capture_output=True)
    assert b"The computer login2 uses" in second.stderr
    (server.data / "server.host").unlink()

    client = server.start()
    here = (server.data / "server.host").read_text()
    (server.data / "server.host").write_text("login2\nanother-boot\n")
    assert "The computer login2 uses" in server.trainctl("list").stderr  # And the token goes to no port of this one.
    (server.data / "server.host").write_text(here)
    client.must("POST", "/queue/resume")
    job = client.must("POST", "/jobs", {"name": "long", "command": "sleep 600"})["id"]
    client.await_status(job, "running")
    server.stop()
    assert (server.data / "server.host").read_text() == here
    client = server.start()
    client.must("POST", f"/jobs/{job}/stop")
    client.await_idle()
    server.stop()
    assert not (server.data / "server.host").exists()


def verify_removed_claim(server):
    client = server.start()
    script = "echo ran >>runs; until [ -e go ]; do sleep 0.05; done"
    job = client.must("POST", "/jobs", {"name": "once", "command": script, "workdir": str(server.home)})["id"]
    client.await_status(job, "running")
    server.stop()
    (server.data / "jobs" / job / "attempts/1/worker-0/claim.json").unlink()
    client = server.start()
    (server.home / "go").touch()
    client.await_status(job, "completed")
    assert (server.home / "runs").read_text() == "ran\n"
    server.stop()


def verify_removed_folder(server):
    server.start()
    old = server.address["pid"]
    shutil.rmtree(server.data)
    server.start()
    wait_until(lambda: not is_alive(old), "the old server has ended")
    assert json.loads((server.data / "server.json").read_text()) == server.address


def main(programs):
    with Server(programs) as server:
        verify_removed_lock(server)
        verify_damaged_records(server)
        verify_lost_database(server)
        verify_other_computer(server)
        verify_removed_claim(server)
        verify_removed_folder(server)


main(*sys.argv[1:])
