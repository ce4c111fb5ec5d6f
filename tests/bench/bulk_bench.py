"""Measures work on thousands of jobs, and how long another client waits meanwhile. Argument: the programs' folder."""

import sys
import threading
import time

from measuring import Server, milliseconds, show, submit_many


def beside_a_client(server, what, work):
    waits = []
    is_over = threading.Event()

    def ask():
        client = server.client()
        while not is_over.wait(0.005):
            started = time.perf_counter()
            client.must("GET", "/server")
            waits.append(time.perf_counter() - started)

    asker = threading.Thread(target=ask)
    asker.start()
    started = time.perf_counter()
    work()
    took = time.perf_counter() - started
    time.sleep(1)  # What the server does after its answer counts too.
    is_over.set()
    asker.join()
    show(what, f"{milliseconds([took])}, longest wait {milliseconds([max(waits)])}")


def trainctl(server, *arguments):
    done = server.trainctl(*arguments)
    assert done.returncode == 0, done.stderr


def measure_batches(count):
    with Server(PROGRAMS) as server:
        server.client().must("POST", "/queue/pause")
        submit_many(server, range(count))
        ids = [job["id"] for job in server.client().jobs()]
        for action in ("stop", "activate", "delete"):
            beside_a_client(server, f"trainctl {action}, {count:,} jobs", lambda: trainctl(server, action, *ids))


def measure_quota(count):
    with Server(PROGRAMS) as server:
        trainctl(server, "quota", "set", "--project", "default", "--jobs", "1")
        server.client().must("POST", "/jobs", {"name": "holder", "command": "sleep 600"})
        beside_a_client(server, f"Submitting {count:,} jobs behind a quota", lambda: submit_many(server, range(count)))


def measure_clean_up(count):
    with Server(PROGRAMS) as server:
        server.client().must("POST", "/queue/pause")
        submit_many(server, range(count))
        trainctl(server, "stop", *[job["id"] for job in server.client().jobs()])
        submit_many(server, range(count, 3 * count))
        beside_a_client(server, f"trainctl disk clean, {count:,} jobs with {2 * count:,} waiting",
                        lambda: trainctl(server, "disk", "clean", "--status", "stopped", "--yes"))
        assert not server.client().jobs("status=stopped")


PROGRAMS = sys.argv[1]
for measure, size in [(measure_batches, 4800), (measure_quota, 3000), (measure_clean_up, 2000)]:
    measure(size // 10)
    measure(size)
