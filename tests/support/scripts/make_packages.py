"""Writes a package index into this folder: wheels in `wheels`, and a conda channel in `channel`."""

import hashlib
import io
import json
import tarfile
import zipfile
from pathlib import Path

Path("wheels").mkdir()
for name, version, needs in (("alpha", "1.0", ""), ("alpha", "2.0", ""), ("beta", "1.0", "Requires-Dist: alpha\n")):
    info = f"{name}-{version}.dist-info/"
    files = {
        f"{name}.py": f"VERSION = '{version}'\ndef main():\n    print('{name} ran')\n",
        info + "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{needs}",
        info + "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        info + "entry_points.txt": f"[console_scripts]\n{name} = {name}:main\n",
    }
    with zipfile.ZipFile(f"wheels/{name}-{version}-py3-none-any.whl", "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)
        wheel.writestr(info + "RECORD", "".join(f"{path},,\n" for path in [*files, info + "RECORD"]))

index = {"name": "gamma", "version": "1.0", "build": "0", "build_number": 0, "depends": [], "noarch": "generic",
         "subdir": "noarch"}
files = {"bin/gamma": "#!/bin/sh\necho gamma ran\n", "etc/conda/activate.d/gamma.sh": "export GAMMA=active\n"}
paths = [{"_path": path, "path_type": "hardlink", "size_in_bytes": len(text),
          "sha256": hashlib.sha256(text.encode()).hexdigest()} for path, text in files.items()]
files |= {"info/index.json": json.dumps(index), "info/paths.json": json.dumps({"paths": paths, "paths_version": 1})}
for subdir in ("noarch", "linux-64", "linux-aarch64"):
    Path("channel", subdir).mkdir(parents=True)
    Path("channel", subdir, "repodata.json").write_text('{"packages": {}}')
package = Path("channel/noarch/gamma-1.0-0.tar.bz2")
with tarfile.open(package, "w:bz2") as archive:
    for path, text in files.items():
        entry = tarfile.TarInfo(path)
        entry.size, entry.mode = len(text), 0o755
        archive.addfile(entry, io.BytesIO(text.encode()))
index |= {"sha256": hashlib.sha256(package.read_bytes()).hexdigest(), "size": package.stat().st_size}
package.with_name("repodata.json").write_text(json.dumps({"packages": {package.name: index}}))
