"""Rank 2 fails and is slow to exit. Rank 0 loses it and exits first, and rank 1 notices nothing."""

import atexit
import os
import pathlib
import sys
import time
import traceback

rank = os.environ["RANK"]
if rank == "2":
    sys.excepthook = lambda *error: (traceback.print_exception(*error), pathlib.Path("failed").touch())
    atexit.register(time.sleep, 1000)
    raise ValueError("bad batch")
while rank == "1" or not os.path.exists("failed"):
    time.sleep(0.02)
raise RuntimeError("[gloo/transport/tcp/pair.cc:534] Connection closed by peer [127.0.0.1]:4711")
