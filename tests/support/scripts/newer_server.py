"""Runs `trainctl list` against a server of a later release that no longer has the route, and prints what it says."""

import http.server
import subprocess
import sys
import threading


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(404)
        self.send_header("Trainyard-Version", "99.0.0")
        self.send_header("Content-Length", "0")
        self.end_headers()


server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
threading.Thread(target=server.serve_forever, daemon=True).start()
variables = {"TRAINYARD_URL": f"http://127.0.0.1:{server.server_port}", "TRAINYARD_TOKEN": "a", "LANG": "C.UTF-8"}
subprocess.run([sys.argv[1], "list"], stderr=subprocess.STDOUT, env=variables)
