"""Plain DistributedDataParallel, with no word of Trainyard but the checkpoint folder.

Each rank's data has only its own feature, so the weights can become 1, 2, 3 only if the ranks exchange gradients.
With `--hold`, the first attempt waits after its second epoch. With `--fail`, the last rank raises there.
"""

import os
import pathlib
import sys
import time

import torch
import torch.distributed as dist

dist.init_process_group("gloo")
rank, ranks = dist.get_rank(), dist.get_world_size()
model = torch.nn.Linear(ranks, 1, bias=False)
checkpoint = pathlib.Path(os.environ["TRAINYARD_CHECKPOINT_DIR"], "last.pt")
done = 0
if checkpoint.exists():
    done, weights = torch.load(checkpoint)
    model.load_state_dict(weights)
    print(f"resumed after epoch {done}")
parallel = torch.nn.parallel.DistributedDataParallel(model)
optimizer = torch.optim.SGD(parallel.parameters(), lr=0.3)

for epoch in range(done + 1, 5):
    for _ in range(20):
        loss = (parallel(torch.eye(ranks)[rank]) - (rank + 1)).square().sum()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    if rank == 0:
        torch.save((epoch, model.state_dict()), checkpoint)
    dist.barrier()
    print(f"epoch {epoch}/4 loss={loss.item():.6f}")
    if epoch == 2 and rank == ranks - 1 and "--fail" in sys.argv:
        raise ValueError("bad batch")
    if epoch == 2 and rank == ranks - 1 and "--hold" in sys.argv:
        pathlib.Path("holding").write_text(str(os.getpid()))
        time.sleep(1000)
print(f"rank {rank} learned {[round(weight, 2) for weight in model.weight[0].tolist()]}\n", end="")
dist.destroy_process_group()
