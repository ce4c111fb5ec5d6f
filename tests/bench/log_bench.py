"""Measures a large log beside ripgrep. Argument: the programs' folder. Needs 2 GB of temporary space."""

import os
import subprocess
import sys
import time

from measuring import Screen, Server, megabytes, milliseconds, show, timed, wait_until

LINE = "step 123456 loss=0.123456 accuracy=0.987654 lr=0.000100 grad_norm=1.234567 tokens_per_second=123456"
LAST_LINE, ITS_COLOR = f"\n\x1b[48;2;1;2;9m{' ' * 40}\x1b[0m.\n", 0x010209


def search_in_vain(options, log):
    assert subprocess.run(["rg", "-n", *options, log]).returncode == 1


def measure_tail(server, job):
    """From choosing the job in the console, while another's log is shown, until the screen has its last line."""
    other = server.client().must("POST", "/jobs", {"name": "other", "command": "echo"})["id"]
    times = []
    with Screen(server) as screen, screen.showing("bench-qt", "log", other) as console:
        console.stdout.readline()
        for _ in range(11):
            times.append(timed(lambda: (print(job, file=console.stdin, flush=True), screen.await_color(ITS_COLOR))))
            print(other, file=console.stdin, flush=True)
            screen.await_color(ITS_COLOR, present=False)
            time.sleep(0.3)
    show("  Its tail on the console's screen", milliseconds(times))


def measure_log(size):
    with Server(sys.argv[1]) as server:
        client = server.client()
        printing = f"yes '{LINE}' | head -c {size}; printf %s '{LAST_LINE}'"
        plain = server.home / "plain"
        job, captured, redirected = {}, [], []
        for _ in range(3):
            if job:
                client.must("DELETE", f"/jobs/{job['id']}?purge=true")
                wait_until(lambda: not (server.data / "jobs" / job["id"]).exists(), "the last log is gone")
            redirected.append(timed(
                lambda: subprocess.check_call(["sh", "-c", f"({printing}) >{plain}; sync {plain}"])))
            os.remove(plain)
            captured.append(timed(lambda: (
                job.update(client.must("POST", "/jobs", {"name": "flood", "command": printing})),
                client.await_status(job["id"], "completed"))))
        show(f"A job that prints {size / 1e6:,.0f} MB; the same redirected and synced",
             f"{milliseconds(captured)}; {milliseconds(redirected)}")

        logs = f"/jobs/{job['id']}/logs"
        for what, first in [("Its last 200 lines", -200), ("200 lines from its middle", size // 200)]:
            show(f"  {what}", milliseconds(
                [timed(lambda: client.must("GET", f"{logs}/lines?from={first}&count=200")) for _ in range(21)]))
        measure_tail(server, job["id"])
        log = server.data / "jobs" / job["id"] / "attempts/1/worker-0/log"
        for what, query, options in [("a word", "q=nan", ["-iF", "nan"]),
                                     ("an expression", "regex=true&q=loss=[1-9]", ["loss=[1-9]"])]:
            rounds = [(timed(lambda: client.must("GET", f"{logs}/search?{query}")),
                       timed(lambda: search_in_vain(options, log))) for _ in range(5)]
            show(f"  A search for {what} that it lacks; with ripgrep", "; ".join(map(milliseconds, zip(*rounds))))
        show("  The server's peak memory", f"{megabytes(server.address['pid']):.0f} MB")


measure_log(200_000_000)
measure_log(2_000_000_000)
