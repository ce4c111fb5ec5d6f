"""A Gluon classifier on Fashion-MNIST, for MXNet 1.x, that goes on from its newest checkpoint."""

import argparse

import mxnet as mx

from fashion import CLASSES, load
from job import OUTPUT, checkpoint_is_due, latest_checkpoint, new_checkpoint


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=3)
    options = parser.parse_args()

    device = mx.gpu() if mx.context.num_gpus() else mx.cpu()
    network = mx.gluon.nn.Sequential()
    network.add(mx.gluon.nn.Dense(128, activation="relu"), mx.gluon.nn.Dense(CLASSES))
    checkpoint, done = latest_checkpoint()
    if checkpoint:
        network.load_parameters(str(checkpoint / "model.params"), ctx=device)
    else:
        network.initialize(mx.init.Xavier(), ctx=device)
    trainer = mx.gluon.Trainer(network.collect_params(), "adam")
    if checkpoint:
        trainer.load_states(str(checkpoint / "trainer.states"))

    try:
        from tensorboardX import SummaryWriter

        writer = SummaryWriter(str(OUTPUT / "tensorboard"))
    except ImportError:
        print("The package tensorboardX is not installed, so no curves are logged for TensorBoard.")
        writer = None

    images, labels = load("train")
    batches = mx.gluon.data.DataLoader(mx.gluon.data.ArrayDataset(images, labels.astype("float32")), 128, shuffle=True)
    loss_of = mx.gluon.loss.SoftmaxCrossEntropyLoss()
    for epoch in range(done + 1, options.epochs + 1):
        total = 0.0
        for batch, wanted in batches:
            with mx.autograd.record():
                losses = loss_of(network(batch.as_in_context(device)), wanted.as_in_context(device))
            losses.backward()
            trainer.step(len(batch))
            total += losses.sum().asscalar()
        print(f"epoch {epoch}/{options.epochs}  loss={total / len(labels):.4f}")
        if writer:
            writer.add_scalar("loss/train", total / len(labels), epoch)
            writer.flush()
        if not checkpoint_is_due():
            continue
        with new_checkpoint(epoch) as folder:
            network.save_parameters(str(folder / "model.params"))
            trainer.save_states(str(folder / "trainer.states"))
    network.save_parameters(str(OUTPUT / "model.params"))


if __name__ == "__main__":
    main()
