"""Every GET route that answers in JSON is held against the OpenAPI file, on a server with all kinds of jobs.

Argument: the programs' folder. OpenApiTest does the same for some routes that change something.
"""

import json
import subprocess
import sys

import yaml

from checkout import ROOT, Server
from stored_data import STORED, format_version, unpack

DESCRIPTION = ROOT / "resources/openapi.yaml"
NAMES = {"clusters": "local", "compute": "tenth", "credentials": "key", "data": "fashion-mnist", "environments": "host",
         "projects": "vision", "templates": "fashion-mnist"}
QUERIES = {"/free-name": "?name=failed", "/jobs/{id}/logs/search": "?q=e", "/paths": "?path=/usr",
           "/jobs/{id}/export": "?format=json", "/jobs/{id}/diff": "?from={id}"}
# A personal server without clusters, kubectl and open viewers has only an error for these.
REFUSED = {"/clusters/{name}/status", "/kube-contexts", "/members/{name}", "/server/backup", "/viewers/{id}"}


def main():
    with Server(sys.argv[1]) as server:
        unpack(STORED / f"version-{format_version()}.tar.xz", server)
        client = server.start()
        jobs = [job["id"] for job in client.jobs()]
        answers = []
        for path, operations in yaml.safe_load(DESCRIPTION.read_text())["paths"].items():
            success = operations.get("get", {}).get("responses", {}).get("200", {})
            if "$ref" not in success and "application/json" not in success.get("content", {}):
                continue
            for job in jobs if "{id}" in path else [None]:
                filled = (path + QUERIES.get(path, "")).format(id=job, name=NAMES.get(path.split("/")[1], "none"))
                status, body = client.send("GET", filled)
                assert status == 200 or path in REFUSED, (filled, body)
                answers.append({"path": path, "method": "get", "status": str(status), "body": body})
        said = subprocess.check_output([sys.executable, ROOT / "tests/support/scripts/check_openapi.py", DESCRIPTION],
                                       input=json.dumps(answers), text=True)
        assert said.count("valid") == len(answers) > 100


main()
