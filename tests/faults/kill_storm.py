"""Kills the server at random moments during submits, moves, stops and deletes, and checks what is left.

Arguments: the programs' folder, and optionally the number of kills and a seed.
"""

import collections
import http.client
import os
import random
import sys
import threading

from server import Server, wait_until


class Storm:
    """One client, so that at most one request is in doubt after a kill. That one is sent again."""

    def __init__(self, server, seed):
        self.server = server
        self.random = random.Random(seed)
        self.client = server.client()
        self.starts = server.home / "starts"
        self.starts.touch()
        # A job takes every CPU, so jobs start one at a time and their order can be seen.
        self.cpus = self.client.must("GET", "/server")["machine"]["total"]["cpus"]
        self.submitted = []
        self.line = []  # In the queue's order, with some that have left it since.
        self.moved, self.stopped, self.deleted = set(), set(), set()
        self.requests = 0

    def submit(self, name):
        job = {"name": name, "compute": {"cpus": self.cpus}, "command": f"echo $TRAINYARD_JOB_ID >> {self.starts}"}
        status, answer = self.client.send("POST", "/jobs", job, {"Idempotency-Key": name})
        assert status == 201, answer
        self.submitted.append(answer["id"])
        self.line.append(answer["id"])

    def move(self, job):
        self.moved.add(job)
        status, answer = self.client.send("POST", f"/jobs/{job}/move?to=top")
        assert status in (200, 409), answer
        if status == 200:
            self.line.remove(job)
            self.line.insert(0, job)

    def stop(self, job):
        self.stopped.add(job)
        status, answer = self.client.send("POST", f"/jobs/{job}/stop")
        assert status in (200, 409), answer
        self.line.remove(job)

    def delete(self, job):
        status, answer = self.client.send("DELETE", f"/jobs/{job}?purge=true")
        assert status in (204, 404, 409), answer
        if status != 409:
            self.deleted.add(job)
            self.line = [other for other in self.line if other != job]

    def choose(self):
        self.requests += 1
        luck = self.random.random()
        if len(self.line) < 3 or (luck < 0.5 and len(self.line) < 40):
            return self.submit, f"job-{self.requests}"
        if luck < 0.9:
            return self.random.choice([self.move, self.move, self.stop]), self.random.choice(self.line)
        return self.delete, self.random.choice(self.submitted[-60:])

    def survive_one_kill(self):
        killer = threading.Timer(self.random.uniform(0, 0.06), self.server.kill)
        killer.start()
        try:
            while True:
                request, subject = self.choose()
                request(subject)
        except (OSError, http.client.HTTPException):
            killer.join()
        self.client = self.server.start()
        request(subject)

        waiting = [entry["id"] for entry in self.client.must("GET", "/queue")["items"]]
        assert waiting == [job for job in self.line if job in waiting], "the order has changed"
        self.line = waiting

    def verify(self):
        self.client.await_idle()
        jobs = {job["id"]: job for job in self.client.jobs()}
        assert set(jobs) == set(self.submitted) - self.deleted, "a job was lost, doubled or has come back"
        order = self.starts.read_text().split()
        starts = collections.Counter(order)
        assert set(starts) <= set(self.submitted) and max(starts.values()) == 1, "a job has run twice"
        for name, job in jobs.items():
            assert job["status"] in ({"completed", "stopped"} if name in self.stopped else {"completed"}), job
            assert starts[name] == 1 or job["status"] == "stopped", job
        unmoved = [job for job in order if job not in self.moved]
        assert unmoved == [job for job in self.submitted if job in starts and job not in self.moved], "out of order"

        wait_until(lambda: set(os.listdir(self.server.data / "jobs")) <= set(jobs), "deleted jobs' folders are gone")
        wait_until(lambda: not self.server.runners(), "no runner is left")
        self.server.kill()
        self.server.verify_database()
        return len(order)


def main(programs, kills=25, seed=1):
    with Server(programs) as server:
        storm = Storm(server, int(seed))
        for _ in range(int(kills)):
            storm.survive_one_kill()
        ran = storm.verify()
        print(f"{kills} kills during {storm.requests:,} requests: {len(storm.submitted):,} jobs, {ran:,} ran,",
              f"{len(storm.moved):,} moved, {len(storm.stopped):,} stopped, {len(storm.deleted):,} deleted")


main(*sys.argv[1:])
