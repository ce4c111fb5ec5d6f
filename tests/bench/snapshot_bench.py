"""Measures how long a job takes to start in a copy of its project, beside rsync. Argument: the programs' folder."""

import os
import random
import statistics
import subprocess
import sys
import time

from measuring import Server, milliseconds, show

ROUNDS = 7


def make_project(folder, sources, model_megabytes):
    """A repository of source files of 4 KB, with a model and 50 GB of data that git ignores."""
    words = random.Random(1)
    for number in range(sources):
        file = folder / f"package{number // 50}" / f"module{number}.py"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(words.randbytes(2000).hex())
    (folder / ".gitignore").write_text("data/\nout/\n")
    for name in ("data", "out"):
        (folder / name).mkdir()
    with open(folder / "data/train.bin", "wb") as data, open(folder / "out/ckpt.pt", "wb") as model:
        data.truncate(50 << 30)
        model.write(os.urandom(model_megabytes << 20))
    for command in ("init -q", "add .", "-c user.name=a -c user.email=a@example.org commit -qm first", "gc -q"):
        subprocess.run(["git", *command.split()], cwd=folder, check=True)
    time.sleep(2)  # A file is remembered only once it has settled.


def timed(server, folder, *command):
    started = time.perf_counter()
    subprocess.run(command, cwd=folder, env=server.environment, check=True, capture_output=True)
    return time.perf_counter() - started


def measure(title, sources, model_megabytes):
    with Server(PROGRAMS) as server:
        project = server.home / "project"
        make_project(project, sources, model_megabytes)
        pipe = server.home / "started"
        os.mkfifo(pipe)
        submits, starts, copies = [], [], []
        for number in range(ROUNDS + 1):
            (project / "package0/module0.py").write_text(str(number))
            started = time.perf_counter()
            submits.append(timed(server, project, server.programs / "trainctl", "run", "--", "tee", pipe))
            pipe.read_text()
            starts.append(time.perf_counter() - started)
            server.client().await_idle()
            copies.append(timed(server, project, "rsync", "-a", "--exclude=data", ".", server.home / f"copy{number}"))
        show(f"{title}: the first submission", milliseconds(submits[:1]))
        show(f"{title}: a submission after an edit", milliseconds(submits[1:]))
        show(f"{title}: until its process has started", milliseconds(starts[1:]))
        show(f"{title}: a copy by rsync", milliseconds(copies[1:]))
        show(f"{title}: rsync over submission", f"{statistics.median(copies) / statistics.median(submits[1:]):.1f}")
        used = subprocess.check_output(["du", "-smc", server.data / "jobs", server.data / "snapshots"], text=True)
        show(f"{title}: the room of {ROUNDS + 1} ended jobs", f"{used.split()[-2]} MB")


PROGRAMS = sys.argv[1]
measure("100 files", 100, 0)
measure("5,000 files and a model of 400 MB", 5000, 400)
