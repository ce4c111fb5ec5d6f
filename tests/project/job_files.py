"""Runs the manual's job files, in a home that has what they name. Argument: the programs' folder.

A few keys alone are only planned. A file for a cluster is only read here, and the clusters' own tests run it.
"""

import os
import re
import shutil
import sys
from pathlib import Path

import yaml

from checkout import ROOT, Server, say

TORCH = Path(os.environ["TRAINYARD_TEST_CONDA"], "torch")
TRAINING = """import os, sys
if "RANK" in os.environ:
    import torch
    torch.distributed.init_process_group("gloo")
    torch.distributed.barrier()
print("trained with", sys.argv[1:])
"""


def blocks(language):
    for page in sorted((ROOT / "docs").glob("*.md")):
        for text in re.findall(f"```{language}\n(.*?)```", page.read_text(), re.S):
            yield page.stem, text


def furnish(server):
    home = server.home
    for folder in ["datasets/images", "datasets/extra", "data/pets", "src/segmenter", "results", "bin", "envs",
                   "miniforge3/envs", "code"]:
        (home / folder).mkdir(parents=True)
    for link in ["miniforge3/envs/torch", "envs/torch"]:
        (home / link).symlink_to(TORCH)
    for script in ["code/train.py", "src/segmenter/train.py"]:
        (home / script).write_text(TRAINING)
    shutil.copy(ROOT / "tests/support/scripts/nvidia-smi", home / "bin")
    (home / "bin/nvidia-smi.rows").write_text("".join(f"{index}, 0, 0, 40960, NVIDIA A100\n" for index in range(3)))
    (home / "bin/podman").symlink_to("/bin/false")
    server.kill()
    server.environment["PATH"] = f"{home}/bin:/usr/bin:/bin"
    client = server.start()
    for collection, item in [
            ("environments", {"name": "torch", "kind": "conda", "path": str(TORCH)}),
            ("data", {"name": "imagenet", "path": str(home / "datasets/images")}),
            ("data", {"name": "results", "path": str(home / "results")}),
            ("credentials", {"name": "lab", "type": "accessKey", "username": "key", "secret": "a secret key"}),
            ("credentials", {"name": "registry", "type": "password", "username": "key", "secret": "a secret word"}),
            ("clusters", {"name": "hpc", "engine": "slurm", "ssh": "127.0.0.1"}),
            ("clusters", {"name": "lab", "engine": "kubernetes", "context": "lab", "namespace": "vision"})]:
        client.must("POST", f"/{collection}", item)
    return client


def main():
    with Server(sys.argv[1]) as server:
        client = furnish(server)
        ran = []
        for page, text in blocks("yaml"):
            keys = yaml.safe_load(text)
            if page == "first-job":
                (server.home / "code/train.py").write_text(dict(blocks("python"))[page])
            file = server.home / "code/job.yaml"
            file.write_text(text if "name" in keys else f"name: keys\ncommand: python train.py\n{text}")
            if isinstance(keys, list):  # A tool for viewers, which ViewerTest runs.
                continue
            if text.startswith("# trainctl template create"):
                say(server, "template", "create", "--file", file)
            elif "cluster" in keys:
                refusal = server.trainctl("submit", "--dry-run", file).stderr
                assert f"cluster: {keys['cluster']} is not connected" in refusal, refusal
            elif "name" not in keys:
                say(server, "submit", "--dry-run", file)
            else:
                say(server, "submit", file)
                ran.append(page)
            client.await_idle()
            (server.home / "code/train.py").write_text(TRAINING)
        for job in client.jobs():
            client.await_status(job["id"], "completed")
        assert ran == ["checkpoints", "curves", "distributed", "first-job", "job-file"], ran


main()
