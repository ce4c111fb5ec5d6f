"""The programs are replaced as a package does it, and the server is restarted, under jobs that run and wait.

Arguments: the programs' folder, and optionally that of an earlier release to start with.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from checkout import Server, is_alive, say, wait_until


def install(source, target):
    for name in ("trainctl", "trainyard-server", "trainyard-runner"):
        Path(shutil.copy(Path(source, name), target / "new")).rename(target / name)


def main():
    with tempfile.TemporaryDirectory() as folder:
        programs = Path(folder)
        install(sys.argv[-1], programs)
        with Server(programs) as server:
            def start(name):
                script = f"echo $$ >>{name}.pids; echo before; until [ -e go ]; do sleep 0.02; done; echo after"
                keys = {"name": name, "workdir": str(server.home), "command": script, "compute": {"cpus": 0.01}}
                job = server.client().must("POST", "/jobs", keys)["id"]
                wait_until(lambda: server.trainctl("logs", job).stdout == "before\n", f"{name} has begun")
                return job

            kept, stopped = start("kept"), start("stopped")
            cpus = server.client().must("GET", "/server")["machine"]["total"]["cpus"]
            install(sys.argv[1], programs)
            between = start("between")  # By the old server, with the new runner.
            keys = {"name": "waiting", "command": "true", "compute": {"cpus": cpus}}
            waiting = server.client().must("POST", "/jobs", keys)["id"]
            project = server.home / "project"
            project.mkdir()
            (project / "train.sh").write_text("echo submitted; touch model")
            whole = {"command": "sh train.sh", "compute": {"cpus": cpus}}
            copied, in_place = (server.client().must("POST", "/jobs", whole | {"name": key, key: str(project)})
                                for key in ("code", "workdir"))
            (project / "train.sh").write_text("echo edited; touch model")

            server.stop()
            client = server.start()

            assert [client.must("GET", f"/jobs/{job}")["status"] for job in (kept, waiting)] == ["running", "queued"]
            assert say(server, "connect", kept, "--", "printenv", "TRAINYARD_JOB_ID") == kept
            say(server, "stop", stopped, "--wait")
            assert not is_alive(int((server.home / "stopped.pids").read_text()))
            (server.home / "go").touch()
            for name, job in [("kept", kept), ("between", between)]:
                client.await_status(job, "completed")
                assert say(server, "logs", job) == "before\nafter"
                assert len((server.home / f"{name}.pids").read_text().split()) == 1
            client.await_status(waiting, "completed")
            for job, output in [(copied, "submitted"), (in_place, "edited")]:
                client.await_status(job["id"], "completed")
                assert say(server, "logs", job["id"]) == output and Path(job["workFolder"], "model").exists()


main()
