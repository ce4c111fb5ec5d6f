"""What the scripts of this folder share."""

import contextlib
import json
import re
import shutil
import sqlite3
import sys
import tarfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
STORED = ROOT / "tests/project/stored"

sys.path.append(str(ROOT / "tests/faults"))
from server import Server, is_alive, wait_until  # noqa: E402, F401


def say(server, *arguments):
    done = server.trainctl(*arguments)
    assert done.returncode == 0, (arguments, done.stderr)
    return done.stdout.strip()


def format_version():
    return len(re.findall(r'R"\(', (ROOT / "app/server/store/Migrations.h").read_text()))


def unpack(archive, server):
    """A data folder names its own path, so that is replaced by the new one."""
    server.kill()
    shutil.rmtree(server.data)
    with tarfile.open(archive) as stored:
        stored.extractall(server.home)
    record = (server.home / "record.json").read_text()
    move = json.loads(record)["home"], str(server.home)
    for file in server.data.rglob("launch.json"):
        file.write_text(file.read_text().replace(*move))
    with contextlib.closing(sqlite3.connect(server.data / "trainyard.db")) as database, database:
        tables = database.execute("SELECT name FROM sqlite_master WHERE name IN ('jobs', 'events', 'library')")
        for table, column in [("jobs", "summary")] + [(name, "document") for name, in tables.fetchall()]:
            database.execute(f"UPDATE {table} SET {column} = replace({column}, ?, ?)", move)
    return json.loads(record.replace(*move))
