"""Makes the portable archives and wheels: one of each with the console, and one without.

Arguments: the `build` folder, in which `./run package` has built the presets release, portable and aarch64.
Every library but glibc is copied in, and found through the programs' RPATH. So no variable is set that a job could
inherit.
"""

import base64
import hashlib
import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(sys.argv[1]).resolve()
TOOLCHAIN = BUILD / "frameworks/toolchain"
TARGET = BUILD / "package"

SERVER_PLUGINS = ["tls/libqopensslbackend.so"]
CONSOLE_PLUGINS = [
    "iconengines/libqsvgicon.so", "imageformats/libqgif.so", "imageformats/libqjpeg.so", "imageformats/libqsvg.so",
    "platforminputcontexts/libcomposeplatforminputcontextplugin.so",
    "platforminputcontexts/libibusplatforminputcontextplugin.so", "platforms/libqoffscreen.so",
    "platforms/libqwayland.so", "platforms/libqxcb.so", "platformthemes/libqxdgdesktopportal.so",
    "wayland-decoration-client/libbradient.so", "wayland-shell-integration/libxdg-shell.so"]
# Qt loads these by name, so no program lists them.
LOADED_BY_NAME = ["libssl.so.3"]
FONTS = [*(f"/usr/share/fonts/opentype/inter/Inter-{style}.otf" for style in ("Regular", "Italic", "SemiBold", "Bold")),
         *(f"/usr/share/fonts/truetype/jetbrains-mono/JetBrainsMono-{style}.ttf" for style in ("Regular", "Bold"))]
# What the static runners are linked from, and what else comes from Debian and not from conda-forge.
DEBIAN_PARTS = [
    "fonts-inter", "fonts-jetbrains-mono", "libacl1-dev", "libarchive-dev", "libboost-dev", "libbz2-dev", "libc6-dev",
    "liblzma-dev", "libprotozero-dev", "libqt6keychain1", "libsqlite3-dev", "libsqlitecpp-dev", "libstdc++-12-dev",
    "libyaml-cpp-dev", "libzstd-dev", "nettle-dev", "nlohmann-json3-dev", "qcoro-qt6-dev", "zlib1g-dev"]
HEADER_LIBRARIES = ["cli11", "libboost-headers", "nlohmann_json"]


def output_of(*command: "str | Path") -> str:
    return subprocess.check_output(command, text=True)


def libraries_of(file: Path) -> set[Path]:
    listed = subprocess.check_output(["ldd", file], text=True, env={"LD_LIBRARY_PATH": str(TOOLCHAIN / "lib")})
    paths = [Path(path) for path in re.findall(r"=> (/.+) \(0x", listed)]
    return {TOOLCHAIN / "lib" / path.name for path in paths if path.resolve().is_relative_to(TOOLCHAIN)}


def with_system_paths(data: bytes) -> bytes:
    """conda has written its folder into the libraries, as the place of fonts.conf, keyboard layouts and the like."""
    prefix = bytes(TOOLCHAIN)

    def shorten(text: re.Match[bytes]) -> bytes:
        changed = text[0].replace(prefix + b"/etc", b"/etc").replace(prefix + b"/var", b"/var").replace(prefix, b"/usr")
        return changed.ljust(len(text[0]), b"\0")

    return re.sub(re.escape(prefix) + b"[^\0]*", shorten, data)


def copy_binary(source: Path, tree: Path, place: str) -> None:
    """An RPATH, unlike a RUNPATH, wins over a user's LD_LIBRARY_PATH, which may have another Qt."""
    copy = tree / place
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, copy)
    subprocess.run(["strip", "--strip-debug", copy], check=True)
    rpath = "$ORIGIN/" + "../" * place.count("/") + "lib"
    # conda-forge's SQLiteCpp names SQLite by its whole path.
    for change in (["--replace-needed", f"{TOOLCHAIN}/lib/libsqlite3.so", "libsqlite3.so.0"],
                   ["--force-rpath", "--set-rpath", rpath]):
        subprocess.run([TOOLCHAIN / "bin/patchelf", *change, copy], check=True)
    copy.write_bytes(with_system_paths(copy.read_bytes()))
    copy.chmod(0o755)


def copy_licences(libraries: set[Path], folder: Path) -> None:
    used = {str(library.resolve().relative_to(TOOLCHAIN)) for library in libraries}
    for record in (TOOLCHAIN / "conda-meta").glob("*.json"):
        package = json.loads(record.read_text())
        if used.isdisjoint(package["files"]) and package["name"] not in HEADER_LIBRARIES:
            continue
        own = folder / f"{package['name']}-{package['version']}"
        own.mkdir(parents=True)
        (own / "SPDX").write_text(f"{package['license']}\n")
        if (texts := Path(package["extracted_package_dir"], "info/licenses")).exists():
            shutil.copytree(texts, own, dirs_exist_ok=True)
    for name in DEBIAN_PARTS:
        (folder / name).mkdir()
        shutil.copyfile(f"/usr/share/doc/{name}/copyright", folder / name / "copyright")
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")


def make_tree(tree: Path, has_console: bool) -> None:
    programs = ["trainctl", "trainyard-server", *(["trainyard"] if has_console else [])]
    plugins = SERVER_PLUGINS + (CONSOLE_PLUGINS if has_console else [])
    binaries = {f"bin/{name}": BUILD / "portable/bin" / name for name in programs}
    binaries |= {f"lib/plugins/{name}": TOOLCHAIN / "lib/qt6/plugins" / name for name in plugins}
    binaries |= {f"lib/{name}": TOOLCHAIN / "lib" / name for name in LOADED_BY_NAME}
    libraries = {library for file in binaries.values() for library in libraries_of(file)}
    for place, source in (binaries | {f"lib/{library.name}": library for library in libraries}).items():
        copy_binary(source, tree, place)

    shutil.copy(BUILD / "release/bin/trainyard-runner", tree / "bin")
    shutil.copy(BUILD / "aarch64/bin/trainyard-runner", tree / "bin/trainyard-runner.aarch64")
    (tree / "bin/qt.conf").write_text("[Paths]\nPrefix = ..\nPlugins = lib/plugins\n")
    for name in ("README.md", "CHANGELOG.md", "CONTRIBUTING.md", "LICENSE", "SECURITY.md", "THIRD-PARTY-NOTICES.md"):
        shutil.copy(ROOT / name, tree)
    shutil.copytree(ROOT / "docs", tree / "docs")
    shutil.copytree(ROOT / "packaging/completion", tree / "share/completion")
    copy_licences(libraries | {TOOLCHAIN / "lib" / name for name in LOADED_BY_NAME}, tree / "share/licenses")
    if has_console:
        (tree / "share/trainyard/fonts").mkdir(parents=True)
        for font in FONTS:
            shutil.copy(font, tree / "share/trainyard/fonts")
        shutil.copy(ROOT / "resources/icons/trainyard.svg", tree / "share/trainyard")
        shutil.copy(ROOT / "packaging/desktop/trainyard.desktop", tree / "share/trainyard")
        shutil.copy(ROOT / "packaging/desktop/add-to-desktop", tree / "bin")


def make_wheel(tree: Path, name: str, version: str) -> None:
    """The tree goes to lib/NAME of the environment. Its commands are shell scripts, which start sooner than Python."""
    stem = f"{name.replace('-', '_')}-{version}"
    tag = "py3-none-manylinux_2_28_x86_64"
    files = {f"{stem}.data/data/lib/{name}/{file.relative_to(tree)}": (file.read_bytes(), file.stat().st_mode)
             for file in sorted(tree.rglob("*")) if file.is_file()}
    for command in ("trainyard", "trainctl"):
        if (tree / "bin" / command).exists():
            script = f'#!/bin/sh\nown=$(readlink -f "$0")\nexec "${{own%/*}}/../lib/{name}/bin/{command}" "$@"\n'
            files[f"{stem}.data/scripts/{command}"] = (script.encode(), 0o100755)
    for file, text in [
            ("METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\nLicense: GPL-3.0-only\n"
                         "Summary: Runs machine-learning training jobs, and keeps their results\n"),
            ("WHEEL", f"Wheel-Version: 1.0\nGenerator: trainyard\nRoot-Is-Purelib: false\nTag: {tag}\n")]:
        files[f"{stem}.dist-info/{file}"] = (text.encode(), 0o100644)

    record = ""
    for path, (data, _) in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
        record += f'"{path}",sha256={digest},{len(data)}\n'
    files[f"{stem}.dist-info/RECORD"] = (f"{record}{stem}.dist-info/RECORD,,\n".encode(), 0o100644)
    with zipfile.ZipFile(TARGET / f"{stem}-{tag}.whl", "w") as wheel:
        for path, (data, mode) in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = mode << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)


def main() -> None:
    version = output_of(BUILD / "portable/bin/trainctl", "--version").split()[1]
    for name, has_console in [("trainyard", True), ("trainyard-server", False)]:
        tree = TARGET / "trees" / name
        make_tree(tree, has_console)
        subprocess.run(["tar", "--owner=0", "--group=0", "-C", tree.parent, "-czf",
                        TARGET / f"{name}-{version}-linux-x86_64.tar.gz", name], check=True)
        make_wheel(tree, name, version)


main()
