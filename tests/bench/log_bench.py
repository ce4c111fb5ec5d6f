"""Measures a large log beside ripgrep. Argument: the programs' folder. Needs 2 GB of temporary space."""

import os
import subprocess
import sys

from measuring import Server, megabytes, milliseconds, show, timed

LINE = "step 123456 loss=0.123456 accuracy=0.987654 lr=0.000100 grad_norm=1.234567 tokens_per_second=123456"


def measure_log(size):
    with Server(sys.argv[1]) as server:
        client = server.client()
        printing = f"yes '{LINE}' | head -c {size}"
        plain = server.home / "plain"
        redirected = timed(lambda: subprocess.run(["sh", "-c", f"{printing} >{plain}; sync {plain}"]))
        os.remove(plain)
        job = {}
        captured = timed(lambda: (job.update(client.must("POST", "/jobs", {"name": "flood", "command": printing})),
                                  client.await_idle()))
        show(f"A job that prints {size / 1e6:,.0f} MB; the same redirected and synced",
             f"{milliseconds([captured])}; {milliseconds([redirected])}")

        logs = f"/jobs/{job['id']}/logs"
        for what, first in [("Its last 200 lines", -200), ("200 lines from its middle", size // 200)]:
            show(f"  {what}", milliseconds(
                [timed(lambda: client.must("GET", f"{logs}/lines?from={first}&count=200")) for _ in range(21)]))
        log = server.data / "jobs" / job["id"] / "attempts/1/worker-0/log"
        for what, query, options in [("a word", "q=nan", ["-iF", "nan"]),
                                     ("an expression", "regex=true&q=loss=[1-9]", ["loss=[1-9]"])]:
            rounds = [(timed(lambda: client.must("GET", f"{logs}/search?{query}")),
                       timed(lambda: subprocess.run(["rg", "-n", *options, log]))) for _ in range(5)]
            show(f"  A search for {what} that it lacks; with ripgrep", "; ".join(map(milliseconds, zip(*rounds))))
        show("  The server's peak memory", f"{megabytes(server.address['pid']):.0f} MB")


measure_log(200_000_000)
measure_log(2_000_000_000)
