"""Logs with a real library, and writes what that reads back to expected.json. The argument names the library."""

import json
import math
import os
import sys

STEPS = 700


def loss_at(step):
    return math.nan if step == 3 else round(1 / (step + 1), 5)


def with_wandb():
    import wandb

    wandb.login()
    run = wandb.init(name="first", config={"lr": 0.5, "net": {"depth": 3}})
    run.define_metric("val/*", step_metric="global_step")
    for step in range(STEPS):
        run.log({"loss": loss_at(step), "val/acc": step, "global_step": 10 * step, "h": wandb.Histogram([1, step])})
    run.summary["best"] = 0.75
    run.finish()
    return {"loss": [(step, loss_at(step)) for step in range(STEPS)],
            "val/acc": [(10 * step, step) for step in range(STEPS)]}


def with_mlflow():
    import mlflow

    with mlflow.start_run(run_name="first") as run:
        mlflow.log_params({"lr": 0.5, "net.depth": 3})
        for step in range(30):
            mlflow.log_metrics({"loss": loss_at(step), "val/acc": math.inf if step == 5 else step}, step=10 * step)
    history = mlflow.MlflowClient().get_metric_history
    infinite = {sys.float_info.max: math.inf}  # Its database has no other way to store that.
    return {key: sorted((point.step, infinite.get(point.value, point.value))
                        for point in history(run.info.run_id, key))
            for key in ("loss", "val/acc")}


def with_hparams():
    from torch.utils.tensorboard import SummaryWriter

    for step in (1, 2):
        print(f"step {step} train_loss={1 / step}")
    with SummaryWriter() as writer:
        writer.add_hparams({"lr": 0.5, "net.depth": 3}, {"hparam/acc": 0.75})
    return {"hparam/acc": [(0, 0.75)], "train_loss": [(1, 1), (2, 0.5)]}


curves = globals()["with_" + sys.argv[1]]()
with open(os.environ["TRAINYARD_OUTPUT_DIR"] + "/expected.json", "w") as file:
    json.dump({tag: " ".join(f"{step}:{value:.6g}" for step, value in points) for tag, points in curves.items()}, file)
