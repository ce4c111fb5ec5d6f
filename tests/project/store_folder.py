"""Fills a data folder through a release's own programs, and saves it with that release's answers in stored/.

Argument: the folder of that release's programs.
"""

import io
import json
import sys
import tarfile

from checkout import Server, say, wait_until
from stored_data import STORED

TRAINING = """for i in 1 2 3; do echo "epoch $i step $i loss=0.$((9 - i)) é"; done
cat "$TRAINYARD_CHECKPOINT_DIR/last.pt" 2>/dev/null || echo "resumed weights" >"$TRAINYARD_CHECKPOINT_DIR/last.pt"
echo model >"$TRAINYARD_OUTPUT_DIR/model.txt"
[ "$KEY" = stored-secret-1234 ] && echo "the key is right: $KEY"
"""


def fill(server):
    """Gives a token."""
    client = server.client()
    (server.home / "code").mkdir()
    (server.home / "code/train.sh").write_text(TRAINING)
    (server.home / "secret").write_text("stored-secret-1234")
    say(server, "project", "create", "vision")
    say(server, "credential", "create", "key", "--secret-file", "secret")
    say(server, "compute", "create", "tenth", "--cpus", "0.1")

    def submit(**keys):
        (server.home / "job.json").write_text(json.dumps({"project": "vision", "compute": "tenth"} | keys))
        return say(server, "submit", "job.json").split()[0]

    training = {"code": "code", "command": "sh train.sh", "env": {"KEY": {"credential": "key"}}}
    client.await_status(submit(name="träining “one”", description="A baseline", **training), "completed")
    client.await_status(submit(name="failed", command="echo 'ValueError: bad shape' >&2; exit 3"), "failed")
    stopped = submit(name="stopped", command="sleep 600")
    client.await_status(stopped, "running")
    wait_until(lambda: "cpu" in say(server, "metrics", stopped, "--csv").lower(), "it has samples")
    say(server, "stop", stopped, "--wait")
    say(server, "template", "create", "baseline", "--from-job", "failed")
    submit(name="sweep", command="echo", sweep={"lr": [0.1, 0.01]})
    submit(name="pair", command="echo $RANK", deployment={"type": "master-worker", "workers": 1})
    client.await_status(submit(name="deleted", command="echo kept"), "completed")
    say(server, "delete", "deleted")
    client.await_idle()
    say(server, "quota", "set", "--project", "vision", "--gpus", "2")
    say(server, "queue", "pause")
    submit(name="waiting", **training)
    return client.must("POST", "/tokens", {"name": "script"})


def answers_of(client):
    paths = ["/projects", "/credentials", "/compute/tenth", "/templates/baseline?project=vision", "/quotas", "/tokens",
             "/audit"]
    for job in client.jobs():
        parts = ["", "/events", "/curves"]
        if job["status"] != "queued":
            parts += ["/logs", "/metrics"]
        paths += [f"/jobs/{job['id']}{part}" for part in parts]
    answers = {path: client.must("GET", path) for path in paths}
    return {path: answer.decode() if isinstance(answer, bytes) else answer for path, answer in answers.items()}


def anonymous(entry):
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    is_transient = entry.name in ("data/server.json", "data/server.lock", "data/server.log") or "reserve" in entry.name
    return None if is_transient or not (entry.isfile() or entry.islnk() or entry.isdir()) else entry


def main():
    with Server(sys.argv[1]) as server:
        with server.database() as database:
            version = database.execute("PRAGMA user_version").fetchone()[0]
        token = fill(server)
        record = json.dumps({"home": str(server.home), "token": token, "answers": answers_of(server.client())})
        server.kill()
        with server.database() as database:  # The trash must still hold its job whenever the folder is opened.
            database.execute("UPDATE jobs SET purge_at = 1 << 45 WHERE purge_at")
        with tarfile.open(STORED / f"version-{version}.tar.xz", "w:xz") as archive:
            archive.add(server.data, "data", filter=anonymous)
            entry = tarfile.TarInfo("record.json")
            entry.size = len(record)
            archive.addfile(entry, io.BytesIO(record.encode()))


main()
