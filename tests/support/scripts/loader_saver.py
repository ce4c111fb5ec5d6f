"""Trains from a DataLoader with workers. After SIGTERM it takes further batches, and then saves."""

import os
import signal
import sys
import time

import torch

if __name__ == "__main__":
    signals = []
    signal.signal(signal.SIGTERM, lambda *_: signals.append(1))
    loader = torch.utils.data.DataLoader(range(10**6), num_workers=2, multiprocessing_context=sys.argv[1])
    rank = int(os.environ.get("OMPI_COMM_WORLD_RANK") or os.environ.get("RANK", 0))
    batches_left = 20 + 60 * rank  # A later rank outlasts the first, and mpirun's own patience.
    for step, _ in enumerate(loader):
        if step == 4:
            print("training\n", end="")
        time.sleep(0.05)
        batches_left -= bool(signals)
        if batches_left == 0:
            break
    torch.save({"step": step}, f"{os.environ['TRAINYARD_CHECKPOINT_DIR']}/rank{rank}.pt")
    print(f"saved after {len(signals)} SIGTERM\n", end="")
