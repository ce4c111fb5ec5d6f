"""The data folders that earlier releases have stored."""

import json
import re
import shutil
import tarfile

from checkout import ROOT

STORED = ROOT / "tests/project/stored"
BASELINE = 9


def format_version():
    return BASELINE - 1 + len(re.findall(r'R"\(', (ROOT / "app/server/storage/Migrations.h").read_text()))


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
        for table, column in ("jobs", "summary"), ("jobs", "document"), ("events", "document"), ("library", "document"):
            database.execute(f"UPDATE {table} SET {column} = replace({column}, ?, ?)", move)
    return json.loads(record.replace(*move))
