"""A PaddlePaddle classifier on Fashion-MNIST that logs for VisualDL and goes on from its newest checkpoint.

As a collective job, each worker takes a share of the data.
"""

import argparse
import importlib.util
import zlib

import paddle

from fashion import CLASSES, PIXELS, load, shard_of
from job import OUTPUT, checkpoint_is_due, latest_checkpoint, new_checkpoint


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=3)
    options = parser.parse_args()

    rank, ranks = paddle.distributed.get_rank(), paddle.distributed.get_world_size()
    if ranks > 1:
        paddle.distributed.init_parallel_env()
    paddle.seed(0)
    network = paddle.nn.Sequential(paddle.nn.Linear(PIXELS, 128), paddle.nn.ReLU(), paddle.nn.Linear(128, CLASSES))
    optimizer = paddle.optimizer.Adam(parameters=network.parameters())
    checkpoint, done = latest_checkpoint()
    if checkpoint:
        network.set_state_dict(paddle.load(str(checkpoint / "model.pdparams")))
        optimizer.set_state_dict(paddle.load(str(checkpoint / "model.pdopt")))
    model = paddle.DataParallel(network) if ranks > 1 else network

    writer = None
    if rank == 0 and importlib.util.find_spec("visualdl"):
        from visualdl import LogWriter

        writer = LogWriter(str(OUTPUT / "visualdl"))

    images, labels = load("train")
    for epoch in range(done + 1, options.epochs + 1):
        shard = shard_of(len(labels), epoch, rank, ranks)
        starts = range(0, len(shard), 128)
        total = 0.0
        for step, start in enumerate(starts, (epoch - 1) * len(starts) + 1):
            rows = shard[start:start + 128]
            scores = model(paddle.to_tensor(images[rows]))
            loss = paddle.nn.functional.cross_entropy(scores, paddle.to_tensor(labels[rows].astype("int64")))
            loss.backward()
            optimizer.step()
            optimizer.clear_grad()
            total += loss.item()
            if writer:
                writer.add_scalar("loss/train", loss.item(), step)
        print(f"epoch {epoch}/{options.epochs}  loss={total / len(starts):.4f}")
        if rank == 0 and checkpoint_is_due():
            with new_checkpoint(epoch) as folder:
                paddle.save(network.state_dict(), str(folder / "model.pdparams"))
                paddle.save(optimizer.state_dict(), str(folder / "model.pdopt"))
    if writer:
        writer.close()
    weights = b"".join(weight.numpy().tobytes() for weight in network.parameters())
    print(f"Rank {rank} of {ranks} ends with the weights 0x{zlib.crc32(weights):08x}")
    if rank == 0:
        paddle.save(network.state_dict(), str(OUTPUT / "model.pdparams"))
        paddle.save(optimizer.state_dict(), str(OUTPUT / "model.pdopt"))


if __name__ == "__main__":
    main()
