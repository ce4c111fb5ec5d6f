"""Each source file and header compiles by itself. A unity build hides an include that is missing.

The argument is a build folder of the debug preset. A file is checked again only once it, or a header, has changed.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from checkout import ROOT

BUILD = Path(sys.argv[1]).resolve()


def checks():
    """Each file with the compiler's command for its target. A .cpp file includes its own header first."""
    seen = set()
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        if source.is_relative_to(BUILD):
            continue
        command = shlex.split(re.sub(r" -o \S+ -c .*", "", entry["command"]))
        headers = [header for header in source.parent.glob("*.h") if not header.with_suffix(".cpp").exists()]
        for file in {source, *headers} - seen:
            seen.add(file)
            yield file, command


def is_current(stamp):
    if not stamp.exists():
        return False
    inputs = [Path(name) for name in shlex.split(stamp.read_text().replace("\\\n", " "))[1:]]
    return all(file.exists() and file.stat().st_mtime <= stamp.stat().st_mtime for file in inputs)


def complaints_about(file, command):
    stamp = BUILD / "standalone" / f"{file.relative_to(ROOT)}.d"
    if is_current(stamp):
        return ""
    stamp.parent.mkdir(parents=True, exist_ok=True)
    result = subprocess.run([*command, "-fsyntax-only", "-w", "-MMD", "-MF", stamp, "-x", "c++", file],
                            capture_output=True, text=True)
    if result.returncode == 0:
        return ""
    stamp.unlink(missing_ok=True)
    return result.stderr or f"{file} does not compile\n"


def main():
    targets = subprocess.check_output(["ninja", "-C", BUILD, "-t", "targets", "all"], text=True)
    subprocess.run(["ninja", "-C", BUILD, "autogen", *re.findall(r"^\S+\.pch(?=:)", targets, re.M)], check=True,
                   stdout=subprocess.DEVNULL)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        complaints = "".join(pool.map(lambda check: complaints_about(*check), checks()))
    sys.exit(complaints or None)


main()
