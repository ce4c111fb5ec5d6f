"""Backs a personal server up, and restores it in several ways. Argument: the programs' folder."""

import hashlib
import os
import shutil
import stat
import sys

from server import Server, wait_until

ODD_FILES = r"""cd $TRAINYARD_OUTPUT_DIR; echo made; head -c 100000 /dev/urandom >model
ln model twin; ln -s absent link; ln -s $PWD/model last
echo latin >$(printf 'caf\351'); truncate -s 1G sparse; echo end >>sparse
mkdir empty; mkdir -m 750 fixed; echo a >fixed/a
chmod 550 fixed; touch -d '2020-02-02 02:02:02.123456789' model"""


def contents(folder):
    found = {}
    for path in folder.rglob("*"):
        status = path.lstat()
        if path.is_symlink():
            found[path.relative_to(folder)] = os.readlink(path)
        elif path.is_dir():
            found[path.relative_to(folder)] = stat.S_IMODE(status.st_mode)
        else:
            with open(path, "rb") as file:
                digest = hashlib.file_digest(file, "sha1").digest()
            found[path.relative_to(folder)] = (digest, status.st_mode, status.st_mtime_ns, status.st_nlink)
    return found


def restore(server, *arguments):
    """Gives what it has printed."""
    done = server.trainctl("server", "restore", *arguments)
    assert done.returncode == 0, done.stderr
    server.address = None
    return done.stdout


def submit(server, name, command, **more):
    job = {"name": name, "command": command, "compute": {"cpus": 0.1}, "stopGrace": "1s"} | more
    return server.client().must("POST", "/jobs", job)["id"]


def verify_round_trip(server):
    client = server.client()
    (server.home / "code").mkdir()
    (server.home / "code/.env").write_text("KEY=in-a-file")
    done = submit(server, "done", ODD_FILES, code=str(server.home / "code"))
    client.await_status(done, "completed")
    script = f"echo $HF_TOKEN >>{server.home}/running; echo 7 >$TRAINYARD_CHECKPOINT_DIR/step-7; echo saved; sleep 600"
    running = submit(server, "running", script, env={"HF_TOKEN": "typed-secret"}, backoffLimit=3, maxRestarts=3,
                     code=str(server.home / "code"))
    wait_until(lambda: client.job(running)["lastOutput"] == "saved", "it has a checkpoint")
    client.must("POST", "/queue/pause")
    waiting = submit(server, "waiting", f"echo ran >>{server.home}/waiting")
    before = contents(server.data / "jobs" / done), contents(server.data / "snapshots")

    assert server.trainctl("server", "backup", "copy").returncode == 0
    backup = server.home / "copy"
    key = (server.data / "secret.key").read_bytes().strip()
    files = [path for path in backup.rglob("*") if path.is_file()]
    assert sum(path.stat().st_blocks * 512 for path in files) < 20 << 20
    for path in files:
        content = b"" if path.name == "sparse" else path.read_bytes()
        assert not any(secret in content for secret in (key, b"in-a-file", b"typed-secret")), path
    refused = server.trainctl("server", "restore", "copy")
    assert f"{running} is still running" in refused.stderr, refused
    server.address = None

    client = server.start()
    client.must("POST", "/queue/resume")
    client.await_status(waiting, "completed")
    client.must("POST", f"/jobs/{running}/stop")
    later = submit(server, "later", "echo later")
    client.await_idle()
    client.must("DELETE", f"/jobs/{done}?purge=true")
    wait_until(lambda: not (server.data / "jobs" / done).exists(), "its folder is gone")
    assert "2 jobs had not ended" in restore(server, "copy")
    assert (contents(server.data / "jobs" / done), contents(server.data / "snapshots")) == before
    assert next(server.data.glob(f"jobs.before-restore-*/{later}/attempts/1/worker-0/log")).read_text() == "later\n"

    client = server.start()
    client.must("POST", "/queue/resume")
    assert {job["name"]: job["status"] for job in client.jobs()} == {
        "done": "completed", "running": "stopped", "waiting": "stopped"}
    assert client.must("GET", f"/jobs/{done}/logs") == b"made\n"
    assert (server.data / "jobs" / running / "checkpoints/step-7").read_text() == "7\n"
    client.must("POST", f"/jobs/{running}/activate")
    wait_until(lambda: (server.home / "running").read_text() == "typed-secret\n" * 2, "it has its secret again")
    assert client.job(running)["attempt"] == 2 and (server.home / "waiting").read_text() == "ran\n"
    client.must("POST", f"/jobs/{running}/stop")
    client.await_idle()


def verify_lost_data_folder(server):
    server.stop()
    shutil.copy(server.data / "secret.key", server.home / "kept.key")
    server.data.rename(server.home / "lost")
    for arguments, cause in [("copy", "--key"), ("copy --key waiting", "is not the key"), ("code", "is no backup")]:
        assert cause in server.trainctl("server", "restore", *arguments.split()).stderr

    (server.home / "copy").rename(server.data)
    assert "trainctl server restore" in server.trainctl("list").stderr
    assert "Move it first" in server.trainctl("server", "restore", "data").stderr
    server.data.rename(server.home / "copy")

    assert "Enter the credentials again" in restore(server, "copy", "--without-secrets")
    assert len(server.start().jobs()) == 3
    restore(server, "copy", "--key", "kept.key")
    assert (server.data / "secret.key").read_text() == (server.home / "kept.key").read_text()
    server.verify_database()


def verify_other_place(server):
    """On another computer, whose `jobs` is a link to a folder with other things in it."""
    with Server(server.programs) as other:
        other.stop()
        (other.home / "disk/data-sets").mkdir(parents=True)
        (other.data / "jobs").rmdir()
        (other.data / "jobs").symlink_to(other.home / "disk")
        shutil.copytree(server.home / "copy", other.home / "copy", symlinks=True,
                        ignore=shutil.ignore_patterns("sparse"))
        arguments = ["copy", "--key", server.home / "kept.key"]
        assert "has lost" in other.trainctl("server", "restore", *arguments).stderr
        restore(other, *arguments, "--incomplete")
        assert next(other.data.glob("jobs/*/output/last")).resolve().is_relative_to(other.home / "disk")
        assert (other.home / "disk/data-sets").is_dir()


def verify_backup_with_its_key_inside(server):
    """As the first release made them."""
    (server.home / "copy/backup.json").unlink()
    (server.home / "kept.key").rename(server.home / "copy/secret.key")
    (server.data / "secret.key").unlink()
    restore(server, "copy")
    assert (server.data / "secret.key").read_text() == (server.home / "copy/secret.key").read_text()
    assert len(server.start().jobs()) == 3


def main(programs):
    with Server(programs) as server:
        verify_round_trip(server)
        verify_lost_data_folder(server)
        verify_other_place(server)
        verify_backup_with_its_key_inside(server)


main(*sys.argv[1:])
