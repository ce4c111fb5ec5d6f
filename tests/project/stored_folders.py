"""Each data folder in stored/ opens whole: it gives the answers that its own release gave, and its jobs run again.

Argument: the programs' folder.
"""

import sys

from checkout import Server, say
from stored_data import BASELINE, STORED, format_version, unpack


def losses(then, now, path):
    """What an answer had and has no more. It may have gained members."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            if key != "cursor":  # It holds for one run of a server.
                yield from losses(value, now.get(key), f"{path}.{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now)):
            yield from losses(*pair, f"{path}[{index}]")
    elif then != now:
        yield f"{path} was {then!r}, and is {now!r}"


def schema_of(server):
    with server.database() as database:
        names = sorted(database.execute("SELECT type, name FROM sqlite_master"))
        return names, [database.execute(f"PRAGMA {kind}_info({name})").fetchall() for kind, name in names
                       if kind != "trigger"]


def check(archive):
    with Server(sys.argv[1]) as server:
        new_schema = schema_of(server)
        record = unpack(archive, server)
        client = server.start()
        for path, then in record["answers"].items():
            now = client.must("GET", path)
            lost = list(losses(then, now.decode() if isinstance(now, bytes) else now, path))
            assert not lost, f"{archive.name}:\n" + "\n".join(lost)

        ids = {job["name"]: job["id"] for job in client.jobs()}
        client.token = record["token"]["secret"]
        say(server, "queue", "resume")
        client.await_status(ids["waiting"], "completed")
        training = ids["träining “one”"]
        assert say(server, "files", training, "output/model.txt", "--cat") == "model"
        again = say(server, "rerun", "--overwrite", training).split()[0]
        client.await_status(again, "completed")
        log = say(server, "logs", again)
        assert "the key is right" in log, log
        assert say(server, "files", training, "checkpoints/last.pt", "--cat") == "resumed weights"
        say(server, "activate", "failed")
        client.await_status(ids["failed"], "failed", 2)
        for job in client.must("GET", "/jobs?deleted=true")["items"]:
            say(server, "restore", job["name"])
            assert say(server, "logs", job["id"]) == "kept"
        assert "stored-secret" not in log
        server.kill()
        server.verify_database()
        assert schema_of(server) == new_schema, f"{archive.name} has other tables than a new database"


for version in range(BASELINE, format_version() + 1):
    file = STORED / f"version-{version}.tar.xz"
    assert file.exists(), "The format is new. Run store_folder.py."
    check(file)
