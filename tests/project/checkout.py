"""What the scripts of this folder share."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

sys.path.append(str(ROOT / "tests/faults"))
from server import Server, is_alive, wait_until  # noqa: E402, F401


def say(server, *arguments):
    done = server.trainctl(*arguments)
    assert done.returncode == 0, (arguments, done.stderr)
    return done.stdout.strip()
