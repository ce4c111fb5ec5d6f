"""The data folders that earlier releases have stored."""

import json
import re
import shutil
import tarfile

from checkout import ROOT

STORED = ROOT / "tests/project/stored"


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
    with server.database() as database:
        tables = database.execute("SELECT name FROM sqlite_master WHERE name IN ('jobs', 'events', 'library')")
        for table, column in [("jobs", "summary")] + [(name, "document") for name, in tables.fetchall()]:
            database.execute(f"UPDATE {table} SET {column} = replace({column}, ?, ?)", move)
    return json.loads(record.replace(*move))
