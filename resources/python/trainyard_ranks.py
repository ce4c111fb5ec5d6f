"""Keeps the tasks of a distributed job from each training a model of its own.

sitecustomize calls start() in every Python of such a job, and Lightning finds the rest through its entry points.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TASKS = int(os.environ.get("_TRAINYARD_TASKS", "1"))


def has_lone_launcher(words: "list[bytes]") -> bool:
    """Whether this is a launcher in a worker that knows of no other task, or a rank that such a one has started."""
    if os.environ.get("TRAINYARD_TASK", "").startswith("master"):
        return False
    is_torchrun = b"torch.distributed.run" in words or any(word.endswith(b"/torchrun") for word in words)
    line = b" ".join(words).replace(b"=", b" ") + b" "
    if is_torchrun and any(option in line for option in (b" --standalone ", b" --nnodes 1 ", b" --nnodes 1:1 ")):
        return True
    return os.environ.get("GROUP_WORLD_SIZE") == "1" or os.environ.get("CROSS_SIZE") == "1"


def tell_jax(clusters: "Any") -> None:
    """`jax.distributed.initialize()` knows Slurm and Open MPI, and finds further kinds of cluster as subclasses."""
    answers = {
        "is_env_present": True,
        "get_coordinator_address": os.environ["MASTER_ADDR"] + ":" + os.environ["MASTER_PORT"],
        "get_process_count": int(os.environ["WORLD_SIZE"]),
        "get_process_id": int(os.environ["RANK"]),
    }

    def answering(answer: object) -> "Any":
        return staticmethod(lambda *_, **__: answer)

    # This module comes before those of the other kinds, and the first that is present counts.
    type("TrainyardCluster", (clusters.ClusterEnv,), {name: answering(answer) for name, answer in answers.items()})


def address_of(host: str) -> str:
    """A pod's name is known only a moment after the pod has started."""
    import socket
    import time

    for _ in range(120):
        try:
            return socket.gethostbyname(host)
        except OSError:
            time.sleep(0.5)
    return host


def tell_mxnet() -> None:
    """MXNet can listen on an address, but not on a name."""
    for name in ("DMLC_PS_ROOT_URI", "DMLC_NODE_HOST"):
        if name in os.environ:
            os.environ[name] = address_of(os.environ[name])
    # Debian gives a computer's own name a loopback address. Without the variable, MXNet takes that of the network.
    own, root = os.environ.get("DMLC_NODE_HOST", ""), os.environ.get("DMLC_PS_ROOT_URI", "")
    if own.startswith("127.") and not root.startswith("127."):
        del os.environ["DMLC_NODE_HOST"]


def start() -> None:
    tell_mxnet()
    if "MASTER_ADDR" in os.environ and "RANK" in os.environ:
        finder = __import__("trainyard_recording").AfterImport({"jax._src.clusters.cluster": tell_jax})
        sys.meta_path.insert(0, finder)
    with open("/proc/self/cmdline", "rb") as file:
        words = file.read().split(b"\0")
    if has_lone_launcher(words):
        sys.stderr.write(
            f"RuntimeError: This task's launcher knows nothing of the other {TASKS - 1}, so each would train alone. "
            "Use torchrun, without --standalone or --nnodes=1.\n"
        )
        sys.stderr.flush()
        os._exit(1)
    if b"paddle.distributed.launch" in words or any(word.endswith(b"/fleetrun") for word in words):
        # Given these, Paddle's launcher counts the hosts in them in place of the tasks.
        for name in ("TRAINER_ID", "TRAINERS_NUM", "TRAINER_ENDPOINTS", "CURRENT_ENDPOINT"):
            os.environ.pop("PADDLE_" + name, None)
        os.environ.pop("FLAGS_selected_gpus", None)


def callbacks_for(lightning: "Any") -> "list[Any]":
    # With LOCAL_RANK, Lightning takes it that a launcher has started a process for each device.
    if "TORCHELASTIC_RUN_ID" not in os.environ and os.environ.get("LOCAL_RANK") == "0":
        del os.environ["LOCAL_RANK"]

    def setup(_callback: "Any", trainer: "Any", _module: "Any", stage: str = "") -> None:
        if stage == "fit" and trainer.num_nodes != TASKS:
            raise RuntimeError(
                f"The job has {TASKS} tasks and the Trainer has num_nodes={trainer.num_nodes}, so they would not "
                f"train one model together. Give it num_nodes={TASKS}, or leave that out."
            )

    return [type("TaskCountCheck", (lightning.Callback,), {"setup": setup})()]


def lightning_callbacks() -> "list[Any]":
    return callbacks_for(sys.modules["lightning.pytorch"])


def pytorch_lightning_callbacks() -> "list[Any]":
    return callbacks_for(sys.modules["pytorch_lightning"])
