"""What the scripts of this folder share."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

sys.path.append(str(ROOT / "tests/faults"))
from server import Server, is_alive, wait_until  # noqa: E402, F401


def say(server, *arguments):
    done = server.trainctl(*arguments)
    assert done.returncode == 0, (arguments, done.stderr)
    return done.stdout.strip()


def help_pages(programs):
    """What `trainctl help COMMAND` prints, for every command and subcommand."""
    def output_of(*arguments):
        return subprocess.check_output([f"{programs}/trainctl", *arguments], text=True)

    page = output_of("--manual-page").replace("\\&", "").replace("\\-", "-")
    return {command.strip(): output_of("help", *command.split())
            for command in re.findall(r"^\.SS trainctl((?: [a-z][a-z-]*)+)", page, re.M)}
