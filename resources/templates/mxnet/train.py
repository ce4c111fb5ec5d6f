"""A Gluon classifier on Fashion-MNIST, for MXNet 1.x, that goes on from its newest checkpoint.

As a server-worker job, each worker takes a share of the data. The servers and the scheduler run inside `import mxnet`.
"""

import argparse
import os
import zlib

import mxnet as mx

from fashion import CLASSES, PIXELS, load, shard_of
from job import OUTPUT, checkpoint_is_due, latest_checkpoint, new_checkpoint


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=3)
    options = parser.parse_args()

    device = mx.gpu() if mx.context.num_gpus() else mx.cpu()
    store = mx.kv.create("dist_sync" if "DMLC_ROLE" in os.environ else "local")
    leads = store.rank == 0
    mx.random.seed(0)
    network = mx.gluon.nn.Sequential()
    network.add(mx.gluon.nn.Dense(128, "relu", in_units=PIXELS), mx.gluon.nn.Dense(CLASSES, in_units=128))
    checkpoint, done = latest_checkpoint()
    if checkpoint:
        network.load_parameters(str(checkpoint / "model.params"), ctx=device)
    else:
        network.initialize(mx.init.Xavier(), ctx=device)
    # The servers only add up the gradients. Their optimizer's state could not be saved, and a Trainer that is given
    # the store fetches its first weights without waiting, so that a slow worker can get a gradient in their place.
    trainer = mx.gluon.Trainer(network.collect_params(), "adam", kvstore=None)
    gradients = [weight.grad() for weight in network.collect_params().values()]
    keys = list(range(len(gradients)))
    store.init(keys, gradients)
    if checkpoint:
        trainer.load_states(str(checkpoint / "trainer.states"))

    try:
        from tensorboardX import SummaryWriter

        writer = SummaryWriter(str(OUTPUT / "tensorboard")) if leads else None
    except ImportError:
        print("The package tensorboardX is not installed, so no curves are logged for TensorBoard.")
        writer = None

    images, labels = load("train")
    loss_of = mx.gluon.loss.SoftmaxCrossEntropyLoss()
    for epoch in range(done + 1, options.epochs + 1):
        shard = shard_of(len(labels), epoch, store.rank, store.num_workers)
        total = 0.0
        for start in range(0, len(shard), 128):
            rows = shard[start:start + 128]
            with mx.autograd.record():
                losses = loss_of(network(mx.nd.array(images[rows], device)), mx.nd.array(labels[rows], device))
            losses.backward()
            if store.num_workers > 1:
                store.pushpull(keys, gradients)
            trainer.step(len(rows) * store.num_workers)
            total += losses.sum().asscalar()
        print(f"epoch {epoch}/{options.epochs}  loss={total / len(shard):.4f}")
        if writer:
            writer.add_scalar("loss/train", total / len(shard), epoch)
            writer.flush()
        if leads and checkpoint_is_due():
            with new_checkpoint(epoch) as folder:
                network.save_parameters(str(folder / "model.params"))
                trainer.save_states(str(folder / "trainer.states"))
    weights = b"".join(weight.data().asnumpy().tobytes() for weight in network.collect_params().values())
    print(f"Rank {store.rank} of {store.num_workers} ends with the weights 0x{zlib.crc32(weights):08x}")
    if leads:
        network.save_parameters(str(OUTPUT / "model.params"))


if __name__ == "__main__":
    main()
