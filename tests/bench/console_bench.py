"""Measures the console on an X server. Argument: the programs' folder."""

import contextlib
import itertools
import json
import math
import os
import random
import statistics
import struct
import sys
import threading
import time
from pathlib import Path

from measuring import Screen, Server, megabytes, milliseconds, share_of_core, show, submit_many, timed, wait_until

# The backgrounds of the pills Completed and Failed, and of the bare window.
COMPLETED, FAILED, BARE = 0xdff2e5, 0xfce5e6, 0x010203


@contextlib.contextmanager
def database_of(server):
    server.kill()
    with server.database() as database:
        yield database
    server.start()


def store_jobs(server, count):
    """Copies of one real job that has a loss curve, with their own names, times and last lines. A tenth are stopped."""
    client = server.client()
    script = 'for i in $(seq 100); do echo "epoch $((i / 10)) step $i loss=0.$((999 - 7 * i)) accuracy=0.$i"; done'
    job = client.must("POST", "/jobs", {"name": "model", "command": script, "description": "A baseline"})["id"]
    wait_until(lambda: len(client.must("GET", f"/jobs/{job}")["progress"]["losses"]) == 32, "it has a curve")
    client.await_idle()
    client.must("POST", "/queue/pause")
    chance = random.Random(1)
    stopped = []
    with database_of(server) as database:
        summary, document = map(json.loads, database.execute("SELECT summary, document FROM jobs").fetchone())
        for number in range(count - 1):
            begun = time.time() - 60 * (count - number)
            created, ended = (time.strftime("%FT%T.000Z", time.gmtime(begun + s)) for s in (0, chance.randrange(9999)))
            status = "stopped" if number % 10 == 5 else "completed"
            own = {"id": f"j-{chance.getrandbits(48):012x}", "status": status,
                   "createdAt": created, "listedAt": created,
                   "name": f"{chance.choice(['resnet', 'bert', 'unet', 'gpt'])}-run-{number}",
                   "startedAt": created, "endedAt": ended,
                   "lastOutput": f"epoch 10 step 100 loss={chance.random():.6f}",
                   "progress": summary["progress"] | {"loss": chance.random()}}
            whole = document | own | {"spec": document["spec"] | {"name": own["name"]},
                                      "attempts": [document["attempts"][0] | {"status": status}]}
            database.execute("INSERT INTO jobs (id, project, name, status, queue_order, snapshot, summary, document)"
                             " VALUES (?, 'default', ?, ?, 0, '', ?, ?)",
                             (own["id"], own["name"], status, compact(summary | own), compact(whole)))
            stopped += [own["id"]] if status == "stopped" else []
    return chance.sample(stopped, 500)


def compact(value):
    return json.dumps(value, separators=(",", ":"))


def measure_start(server, screen, count):
    times = {BARE: [], COMPLETED: []}
    for _ in range(7):
        for color, command in [(BARE, ["bench-bare"]), (COMPLETED, ["trainyard"])]:
            started = time.perf_counter()
            with screen.showing(*command):
                screen.await_color(color)
                times[color].append(time.perf_counter() - started)
            screen.await_color(color, present=False)
    show(f"The console's start to its first rows, with {count:,} jobs", milliseconds(times[COMPLETED]))
    show("  A bare Qt window", milliseconds(times[BARE]))


@contextlib.contextmanager
def changing(server, ids):
    """Activates and stops these in turn, 200 times a second, with about 20 of them waiting at a time."""
    def change():
        client, started, waiting = server.client(), time.monotonic(), []
        for number in itertools.count():
            if ends.wait(started + number / 200 - time.monotonic()):
                break
            if number // 20 % 3 == 0 or not waiting:
                waiting.append(ids.pop(0))
                client.must("POST", f"/jobs/{waiting[-1]}/activate")
            else:
                ids.append(waiting.pop(0))
                client.must("POST", f"/jobs/{ids[-1]}/stop")
        for job in waiting:
            client.must("POST", f"/jobs/{job}/stop")
        ids.extend(waiting)

    ends = threading.Event()
    thread = threading.Thread(target=change)
    thread.start()
    try:
        yield
    finally:
        ends.set()
        thread.join()


def measure_list(server, screen, ids):
    runs = []
    for _ in range(3):
        with changing(server, ids), screen.showing("bench-qt", "list") as console:
            runs.append(json.loads(console.stdout.readline()) | {"memory": megabytes(console.pid)})
            runs[-1] |= json.loads(console.stdout.readline())
    got = {figure: statistics.median(run[figure] for run in runs) for figure in runs[0]}
    memory = got["memory"]
    for part in ["loading", "scrolling", "sorting", "filtering", "selecting"]:
        show(f"  The longest stall while {part}, with {got['changes']:.0f} changes a second", f"{got[part]:.0f} ms")
    show("  The longest wait for a new order; for a new filter", f"{got['sorted']:.0f} ms; {got['filtered']:.0f} ms")
    show("  Selection and scroll position hold", "yes" if all(run["holds"] for run in runs) else "NO")
    show("  Peak memory of the console; of the server", f"{memory:.0f} MB; {megabytes(server.address['pid']):.0f} MB")


def measure_latency(server, screen):
    client = server.client()
    client.must("POST", "/queue/resume")
    pipe = server.home / "pipe"
    os.mkfifo(pipe)
    lines, ends = [], []
    job = client.must("POST", "/jobs", {"name": "printer", "command": f"cat {pipe}"})["id"]
    with open(pipe, "w", buffering=1) as output, screen.showing("bench-qt", "log", job) as console:
        console.stdout.readline()
        for number in range(21):
            time.sleep(0.2 + number % 7 * 0.013)
            line = f"\x1b[48;2;1;2;{number + 9}m{' ' * 40}\x1b[0m.\n"
            lines.append(timed(lambda: (output.write(line), screen.await_color(0x010209 + number))))
    client.await_idle()
    with screen.showing("trainyard"):
        for number in range(11):
            job = client.must("POST", "/jobs", {"name": f"failing-{number}", "command": f"cat {pipe}; exit 1"})["id"]
            with open(pipe, "w") as output:
                time.sleep(0.3 if number else 4)
                ends.append(timed(lambda: (output.close(), screen.await_color(FAILED))))
            client.must("DELETE", f"/jobs/{job}")
            screen.await_color(FAILED, present=False)
    show("  From a job's printing a line until the screen has it", milliseconds(lines))
    show("  From a job's exit until the screen has its status", milliseconds(ends))


def measure_idling(count):
    with Server(PROGRAMS) as server, Screen(server) as screen:
        server.client().must("POST", "/queue/pause")
        submit_many(server, range(count))
        with screen.showing("trainyard") as console:
            time.sleep(4)
            show(f"The idle console and server, with {count:,} jobs queued",
                 share_of_core([console.pid, server.address["pid"]], 20))


def measure_metrics(seconds):
    """A real job's record is given 8 GPUs and this length, and its samples are written anew."""
    with Server(PROGRAMS) as server, Screen(server) as screen:
        client = server.client()
        job = client.must("POST", "/jobs", {"name": "long", "command": "true"})["id"]
        client.await_idle()
        first = int(time.time()) - seconds
        with database_of(server) as database:
            database.execute("UPDATE jobs SET document = json_set(document, '$.spec.compute.gpus', 8, "
                             "'$.attempts[0].tasks[0].gpus', json('[0,1,2,3,4,5,6,7]'), '$.attempts[0].startedAt', ?)",
                             (time.strftime("%FT%TZ", time.gmtime(first)),))
        chance = random.Random(1)
        with open(Path(server.data, "jobs", job, "attempts/1/worker-0/samples"), "wb") as samples:
            samples.write(b"TYSAMP01" + struct.pack("<II", 8, 2000))
            for second in range(0, seconds, 2):
                gpus = [figure for gpu in range(8) for figure in (
                    60 + 30 * math.sin(second / 9000 + gpu) + chance.randrange(10),
                    4e10 + chance.randrange(10**9), 8e10)]
                samples.write(struct.pack("<q26f", 1000 * (first + second), 8 * chance.random(), 2e10, *gpus))
        with screen.showing("bench-qt", "metrics", job) as console:
            for length, took in json.loads(console.stdout.readline()).items():
                show(f"Charting {length} of {seconds / 3600:.0f} hours of 8 GPUs", f"{took:.0f} ms")


def main():
    for jobs in (10_000, 100_000):
        with Server(PROGRAMS) as server, Screen(server) as screen:
            changed = store_jobs(server, jobs)
            measure_start(server, screen, jobs)
            measure_list(server, screen, changed)
            measure_latency(server, screen)
    for jobs in (500, 5000):
        measure_idling(jobs)
    for seconds in (60_480, 604_800):
        measure_metrics(seconds)


PROGRAMS = sys.argv[1]
main()
