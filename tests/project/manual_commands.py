"""Runs the commands of the README, the manual and `trainctl help`. Argument: the programs' folder.

Each page gets a home that has what it names. What needs a cluster, a team server or a terminal must only parse, and
what installs Trainyard is left to portable.py.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from checkout import ROOT, Server, help_pages, say

PROGRAMS = Path(sys.argv[1]).resolve()
NEEDS_MORE = re.compile(r"--cluster|--key|trainctl (cluster (test|status|contexts|add lab)|login|logout|password|member"
                        r"|webhook test|viewer stop|server restore|data test pets$|connect desk --tool)")
IS_OURS = re.compile(r"(\w+=\S+ )*trainctl |cd |curl --fail |address=")
TRAINING = """import sys
for step in (1, 2):
    print(f"step {step} loss={1 / step}")
open("step_2.pt", "w").write("weights")
"""


def commands_in(page):
    for language, block in re.findall(r"```(\w*)\n(.*?)```", page.read_text(), re.S):
        # A line goes on after a backslash, and inside an argument of JSON.
        for line in re.findall(r"(?:'\{.*?\}'|[^\n])+", block.replace("\\\n", " "), re.S):
            command = line.removeprefix("$ ")
            if (language == "sh" or command != line) and IS_OURS.match(command):
                yield command


def furnish(server, commands):
    for folder in [".ssh", "bin", "code/examples/mnist", "code/pets", "data/pets", "scratch",
                   "code/lightning_logs/version_0"]:
        (server.home / folder).mkdir(parents=True)
    files = {"code/train.py": TRAINING, "code/examples/mnist/main.py": TRAINING,
             "code/examples/pyproject.toml": "",
             "code/pyproject.toml": "", "code/requirements.txt": "",
             "code/job.yaml": "name: from-file\nstartupFile: train.py\n",
             "code/pets/cat": "", "code/lightning_logs/version_0/metrics.csv": "step,loss\n1,0.5\n",
             "hf-token": "a secret token", "input": "true # a secret token",
             "bin/nvidia-smi.rows": "0, 0, 0, 40960, A100\n1, 0, 0, 40960, A100\n"}
    for name, text in files.items():
        (server.home / name).write_text(text)
    shutil.copy(ROOT / "tests/support/scripts/nvidia-smi", server.home / "bin")
    (server.home / "miniforge3/envs").mkdir(parents=True)
    (server.home / "miniforge3/envs/torch").symlink_to(Path(os.environ["TRAINYARD_TEST_CONDA"], "torch"))
    server.kill()
    server.environment |= {"PATH": f"{server.home}/bin:{PROGRAMS}:/usr/bin:/bin", "HF_TOKEN": "a secret token"}
    client = server.start()

    text = "\n".join(commands)
    for name in ("train", "baseline", "resnet-3"):
        if re.search(rf"[ :]{name}\b(?!\.)", text):
            job = client.must("POST", "/jobs", {"name": name, "code": f"{server.home}/code", "startupFile": "train.py"})
            client.await_status(job["id"], "completed")
    for kind, name, keys in [("project", "vision", []), ("data", "imagenet", ["--path", "~/data/pets"])]:
        if name in text and f"{kind} create {name}" not in text:
            say(server, kind, "create", name, *keys)
    return client


def prepare(server, client, command):
    """What a reader would have waited for, or done earlier."""
    if command.startswith("trainctl queue move"):
        say(server, "run", "--name", "sweep-3", "--workdir", "none", "--", "true")
    if " desk" in command and not re.search("workspace|activate", command):
        client.await_status(client.jobs("&name=desk")[0]["id"], "running")


def failures_of(title, commands):
    with Server(PROGRAMS) as server:
        client = furnish(server, commands)
        shell = subprocess.Popen(["bash"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                 text=True, env=server.environment, cwd=server.home / "code")
        failures = []
        for command in commands:
            prepare(server, client, command)
            offline = command.replace("ready-pytorch", "host")
            shell.stdin.write(f"eval {shlex.quote(offline)} <~/input; printf '\\nexit=%s\\n' $?\n")
            shell.stdin.flush()
            output = ""
            while not (line := shell.stdout.readline()).startswith("exit="):
                output += line
            if int(line[5:]) not in ([0, 1] if NEEDS_MORE.search(command) else [0]):
                failures.append(f"{title}: {command}\n{output}")
        shell.communicate()
        server.trainctl("server", "stop")
        server.address = None
        return failures


def main():
    pages = {page.name: list(commands_in(page)) for page in [*(ROOT / "docs").glob("*.md"), ROOT / "README.md"]}
    shown = {line.strip() for text in help_pages(PROGRAMS).values()
             for line in text.split("For example:")[1].split("\n")}
    in_order = [f"trainctl {line}" for line in
                re.search(r'examples = R"\((.*?)\)";', (ROOT / "app/cli/support/Examples.cpp").read_text(), re.S)[1]
                .strip().splitlines()]
    of_library = sorted(shown - set(in_order) - {""}, key=lambda line: " delete " in line)
    pages["help"] = in_order[:-2] + of_library + in_order[-2:]
    assert sum(map(len, pages.values())) > 180
    with ThreadPoolExecutor(2) as pool:
        failures = sum(pool.map(lambda page: failures_of(*page), [page for page in pages.items() if page[1]]), [])
    assert not failures, "\n".join(failures)


main()
