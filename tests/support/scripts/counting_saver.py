"""Takes a second to save after SIGTERM. Then says how many it has had, and whether its worker is still there."""

import os
import signal
import time

signals = []
signal.signal(signal.SIGTERM, lambda *_: signals.append(1))
ready, tell = os.pipe()
worker = os.fork()
if worker == 0:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.close(tell)
    time.sleep(600)
os.close(tell)
os.read(ready, 1)

print("waiting\n", end="", flush=True)
while not signals:
    time.sleep(0.005)
for _ in range(200):
    time.sleep(0.005)
state = "alive" if os.waitpid(worker, os.WNOHANG)[0] == 0 else "dead"
print(f"saved after {len(signals)} SIGTERM, worker {state}\n", end="", flush=True)
