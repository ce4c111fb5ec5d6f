"""Makes a backup while jobs are submitted, run and deleted, loses the data folder, and restores it."""

import itertools
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

from server import Server, wait_until

COMMAND = "echo $TRAINYARD_JOB_NAME | tee $TRAINYARD_OUTPUT_DIR/name; ln -s name $TRAINYARD_OUTPUT_DIR/link"


def churn(server, finished, is_over):
    """Keeps about thirty completed jobs, and deletes the oldest for each new one."""
    client = server.client()
    for number in itertools.count():
        job = {"name": f"job-{number}", "code": str(server.home / "code"), "command": COMMAND, "compute": {"cpus": 0.1}}
        path = "/jobs/" + client.must("POST", "/jobs", job)["id"]
        wait_until(lambda: client.must("GET", path)["status"] == "completed", "the job has completed")
        finished.append(path)
        if number >= 30:
            client.must("DELETE", finished[number - 30] + "?purge=true")
        if is_over.is_set():
            return


def main(programs):
    with Server(programs) as server:
        (server.home / "code").mkdir()
        for number in range(50):
            (server.home / "code" / f"{number}.py").write_text(str(number))
        client = server.client()
        client.must("POST", "/credentials", {"name": "hub", "secret": "open-sesame"})
        finished, is_over = [], threading.Event()
        with ThreadPoolExecutor(1) as pool:
            load = pool.submit(churn, server, finished, is_over)
            try:
                wait_until(lambda: len(finished) > 32 or load.done(), "jobs are being deleted")
                made = server.trainctl("server", "backup", "copy")
            finally:
                is_over.set()
            load.result()
        assert made.returncode == 0, made.stderr
        for path, cause in [("copy", "exists already"), ("data/copy", "data folder itself"), ("a/b", "does not exist")]:
            assert cause in server.trainctl("server", "backup", path).stderr
        wait_until(lambda: len(list((server.data / "jobs").iterdir())) == 30, "removals go on after the backup")

        server.kill()
        (server.data / "secret.key").rename(server.home / "key")
        shutil.rmtree(server.data)
        restored = server.trainctl("server", "restore", "copy", "--key", "key")
        assert restored.returncode == 0, restored.stderr
        server.verify_database()
        client = server.start()
        completed = client.jobs("status=completed")
        assert len(completed) >= 30
        for job in completed:
            for part in ("logs", "files/content?path=output/link"):
                assert client.must("GET", f"/jobs/{job['id']}/{part}").decode() == job["name"] + "\n"
            assert len(list((server.data / "snapshots" / job["spec"]["snapshot"]).glob("*.py"))) == 50
        client.await_idle()
        job = {"name": "after", "command": "echo ${#KEY}", "env": {"KEY": {"credential": "hub"}}}
        assert client.must("GET", f"/jobs/{client.must('POST', '/jobs', job)['id']}/logs?follow=true") == b"11\n"


main(*sys.argv[1:])
