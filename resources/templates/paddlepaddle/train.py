"""A PaddlePaddle classifier on Fashion-MNIST that logs for VisualDL and goes on from its newest checkpoint."""

import argparse
import importlib.util

import paddle

from fashion import CLASSES, PIXELS, load
from job import OUTPUT, checkpoint_is_due, latest_checkpoint, new_checkpoint


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=3)
    options = parser.parse_args()

    layers = [paddle.nn.Linear(PIXELS, 128), paddle.nn.ReLU(), paddle.nn.Linear(128, CLASSES)]
    model = paddle.Model(paddle.nn.Sequential(*layers))
    optimizer = paddle.optimizer.Adam(parameters=model.parameters())
    model.prepare(optimizer, paddle.nn.CrossEntropyLoss(), paddle.metric.Accuracy())
    checkpoint, done = latest_checkpoint()
    if checkpoint:
        model.load(str(checkpoint / "model"))

    images, labels = load("train")
    examples = paddle.io.TensorDataset([paddle.to_tensor(images), paddle.to_tensor(labels[:, None].astype("int64"))])
    callbacks = [paddle.callbacks.VisualDL(str(OUTPUT / "visualdl"))] if importlib.util.find_spec("visualdl") else []
    for epoch in range(done + 1, options.epochs + 1):
        print(f"epoch {epoch}/{options.epochs}")
        model.fit(examples, batch_size=128, log_freq=100, callbacks=callbacks)
        if not checkpoint_is_due():
            continue
        with new_checkpoint(epoch) as folder:
            model.save(str(folder / "model"))
    model.save(str(OUTPUT / "model"))


if __name__ == "__main__":
    main()
