"""Takes three seconds to save after SIGTERM, and dies of a second one."""

import os
import pathlib
import signal
import time

rank = os.environ.get("RANK") or os.environ["OMPI_COMM_WORLD_RANK"]
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
pathlib.Path(f"ready-{rank}").touch()
signal.sigwait([signal.SIGTERM])
signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
time.sleep(3)
print("saved\n", end="")
