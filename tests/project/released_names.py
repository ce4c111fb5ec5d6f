"""Every route, parameter, member, command, flag, job-file key and variable of released-names.txt is still there.

Argument: the programs' folder. With --add after it, the new names join the list.
"""

import re
import subprocess
import sys

import yaml

from checkout import ROOT

LIST = ROOT / "tests/project/released-names.txt"


def api_names():
    """ReferenceTest holds the file's routes and keys against the server's, and ApiTest its members."""
    api = yaml.safe_load((ROOT / "resources/openapi.yaml").read_text())

    def resolved(node):
        for key in node.get("$ref", "#").split("/")[1:]:
            node = (api if key == "components" else node)[key]
        return node

    def members(schema, path):
        yield from (f"value {path} {value}" for value in schema.get("enum", []))
        for name, inner in schema.get("properties", {}).items():
            yield f"key {path}.{name}"
            yield from members(inner, f"{path}.{name}")
        for inner in [inner for key in ("oneOf", "anyOf", "allOf") for inner in schema.get(key, [])]:
            yield from members(inner, path)
        if "items" in schema:
            yield from members(schema["items"], path)

    for path, operations in api["paths"].items():
        for method, operation in operations.items():
            yield f"route {method.upper()} {path}"
            yield from (f"route {method.upper()} {path}?{parameter['name']}"
                        for parameter in map(resolved, operation.get("parameters", [])) if parameter["in"] == "query")
    for name, schema in api["components"]["schemas"].items():
        yield from members(schema, name)


def dialect_names():
    for dialect in ("modelarts", "tensorone"):
        source = "".join(file.read_text() for file in (ROOT / "app/server/api" / dialect).glob("*.cpp"))
        root = re.search(r'Dialect dialect\{\s*(?:\{\}|"([^"]*)")', source)[1] or ""
        for method, path in re.findall(r'\{"(GET|POST|PUT|PATCH|DELETE)",\s*"([^"]+)",', source):
            yield f"{dialect} {method} {root}{path}"


def command_names(programs):
    page = subprocess.check_output([f"{programs}/trainctl", "--manual-page"], text=True).replace("\\&", "")
    for section in page.replace("\\-", "-").split(".SS ")[1:]:
        command = re.match(r"trainctl( [a-z][a-z-]*)+", section)[0]
        yield command
        for option in re.findall(r"^\.B (-\S+)", section, re.M):
            yield from (f"{command} {flag}" for flag in option.split(","))
    usage = subprocess.check_output([f"{programs}/trainyard-server", "--help"], text=True)
    yield from (f"trainyard-server {flag}" for flag in re.findall(r"--[a-z-]+", usage))


def variable_names():
    for source in [*(ROOT / "app").rglob("*.cpp"), *(ROOT / "models").rglob("*.cpp")]:
        yield from (f"variable {name}" for name in re.findall(r'"(TRAINYARD_[A-Z_]+)', source.read_text()))


def main():
    present = {*api_names(), *dialect_names(), *command_names(sys.argv[1]), *variable_names()}
    released = set(LIST.read_text().splitlines())
    assert released <= present, "These were released, and are gone:\n" + "\n".join(sorted(released - present))
    if "--add" in sys.argv:
        LIST.write_text("".join(f"{name}\n" for name in sorted(present)))
    else:
        assert present == released, "Run this with --add, for:\n" + "\n".join(sorted(present - released))


main()
