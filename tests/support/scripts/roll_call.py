"""roll_call.py TASKS: every task reports to the address that its deployment type gives, and one task listens there."""

import json
import os
import socket
import sys
import time

env = os.environ
if "TF_CONFIG" in env:
    address, host = json.loads(env["TF_CONFIG"])["cluster"]["ps"][0], "ps-0"
elif "DMLC_ROLE" in env:
    address, host = f"{env['DMLC_PS_ROOT_URI']}:{env['DMLC_PS_ROOT_PORT']}", "scheduler-0"
elif "PADDLE_MASTER" in env:
    address, host = env["PADDLE_TRAINER_ENDPOINTS"].split(",")[1], "worker-1"
else:
    address, host = f"{env['MASTER_ADDR']}:{env['MASTER_PORT']}", "master-0"
name, port = address.split(":")
report = f"present: {env['TRAINYARD_TASK']} on {socket.gethostname()}"

if env["TRAINYARD_TASK"] == host:
    server = socket.create_server((name, int(port)))
    callers = [server.accept()[0] for _ in range(int(sys.argv[1]) - 1)]
    print(report, *(caller.recv(1000).decode() for caller in callers), sep="\n")
else:
    while (peer := socket.socket()).connect_ex((name, int(port))) != 0:
        time.sleep(0.05)
    peer.sendall(report.encode())
    peer.recv(1)
