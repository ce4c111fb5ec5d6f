"""A server that is started over ssh must not move under the user's systemd, which ends soon after the logout.

Argument: the programs' folder. A script stands in for busctl.
"""

import sys
from pathlib import Path

from server import Server

SKIPPED = 77


def main(programs):
    if "/user@" in Path("/proc/self/cgroup").read_text():  # From there it is right to move.
        sys.exit(SKIPPED)
    server = Server(programs)
    (server.home / "systemd").mkdir()
    (server.home / "systemd/private").touch()
    (server.home / "busctl").write_text(f"#!/bin/sh\ntouch {server.home}/moved\nexit 1\n")
    (server.home / "busctl").chmod(0o755)
    server.environment |= {"PATH": f"{server.home}:/usr/bin:/bin", "USER": "does-not-linger"}
    with server:
        assert not (server.home / "moved").exists()


main(*sys.argv[1:])
