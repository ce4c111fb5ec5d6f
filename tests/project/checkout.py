"""What the scripts of this folder share."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

sys.path.append(str(ROOT / "tests/faults"))
from server import Server, is_alive, wait_until  # noqa: E402, F401


def await_status(client, job, status):
    def reached():
        now = client.must("GET", f"/jobs/{job}")
        assert now["status"] == status or not now.get("endedAt"), (now["name"], now["status"], now["reason"])
        return now["status"] == status

    wait_until(reached, f"{job} is {status}")


def say(server, *arguments):
    done = server.trainctl(*arguments)
    assert done.returncode == 0, (arguments, done.stderr)
    return done.stdout.strip()


def format_version():
    return len(re.findall(r'R"\(', (ROOT / "app/server/store/Migrations.h").read_text()))
