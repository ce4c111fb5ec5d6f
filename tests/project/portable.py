"""Tries the portable archives and wheels as a new user would. Argument: the `build` folder.

`./run test package` has made them, and bare Debian roots in build/roots, and runs this as root in namespaces of its
own. A root is used through an overlay, so it stays as it was.
"""

import contextlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from checkout import ROOT, Server, wait_until

BUILD = Path(sys.argv[1]).resolve()
USER = 61234
HOME = "/home/new user"
SCRIPT = re.search(r"```python\n(.*?)```", (ROOT / "docs/first-job.md").read_text(), re.S)[1]


def package(pattern):
    [file] = (BUILD / "package").glob(pattern)
    return file


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, (command, done.stdout, done.stderr)
    return done.stdout


@contextlib.contextmanager
def running(*command, **options):
    process = subprocess.Popen(command, **options)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


class BareSystem:
    def __init__(self, release, scratch):
        self.root = scratch / "root"
        for name in ("root", "upper", "work"):
            (scratch / name).mkdir()
        layers = f"lowerdir={BUILD}/roots/{release},upperdir={scratch}/upper,workdir={scratch}/work"
        run("mount", "-t", "overlay", "-o", layers, "none", self.root)
        for name in ("dev", "proc"):
            run("mount", "--rbind", f"/{name}", self.root / name)
        with open(self.root / "etc/passwd", "a") as accounts:
            accounts.write(f"newcomer:x:{USER}:{USER}::{HOME}:/bin/bash\n")
        self.home = self.root / HOME[1:]
        (self.home / "project").mkdir(parents=True)
        (self.home / "project/train.py").write_text(SCRIPT)
        run("chown", "-R", f"{USER}:{USER}", self.home)

    def command(self, script):
        return ["chroot", f"--userspec={USER}:{USER}", self.root, "env", "-i", f"HOME={HOME}", "LANG=C.UTF-8",
                f"PATH={HOME}/moved/bin:/usr/bin:/bin", "bash", "-ec", f"cd; {script}"]

    def shell(self, script):
        return run(*self.command(script))


def try_first_job(shell):
    shell("cd project; trainctl run --name first -- python train.py --lr 0.02; trainctl wait first")
    assert re.search(r"loss +100 +100 +0.002561", shell("trainctl curves first"))
    variables = shell("trainctl run -f --workdir none -- sh -c 'env; cat /proc/self/maps'")
    assert "TRAINYARD_JOB_ID" in variables and not re.search(r"^(LD_|QT_|FONTCONFIG)|moved/lib", variables, re.M)
    assert "problem" not in shell("trainctl doctor")


def try_console(system, variables, has_window):
    """It must also start the server, since that is stopped."""
    system.shell("trainctl server stop")
    with open(system.home / "console.log", "w") as log, \
            running(*system.command(f"{variables} exec trainyard"), stderr=log) as console:
        wait_until(lambda: console.poll() is not None or has_window(), "the console has a window")
        assert console.poll() is None, (system.home / "console.log").read_text()
        wait_until((system.home / ".local/share/trainyard/server.json").exists, "the console has started the server")
        assert str(BUILD) not in Path(f"/proc/{console.pid}/maps").read_text()


def try_screens(system):
    with running("Xvfb", ":7", "-screen", "0", "2100x1400x24", "-ac", "-nolock", "-nolisten", "unix", "-listen", "tcp"):
        def windows():
            return subprocess.run(["xwininfo", "-display", "127.0.0.1:7", "-root", "-tree"], capture_output=True,
                                  text=True).stdout
        wait_until(windows, "Xvfb answers")
        try_console(system, "DISPLAY=127.0.0.1:7 QT_SCALE_FACTOR=1.5", lambda: '"Trainyard"' in windows())

    sockets = system.root / "run/screen"
    sockets.mkdir(mode=0o700)
    with running("weston", "--backend=headless-backend.so", "--socket=wayland-7", "--log=/dev/null", "--no-config",
                 "--shell=kiosk-shell.so", env={"XDG_RUNTIME_DIR": str(sockets), "PATH": os.defpath}):
        wait_until((sockets / "wayland-7").exists, "Weston listens")
        run("chown", "-R", str(USER), sockets)
        try_console(system, "XDG_RUNTIME_DIR=/run/screen WAYLAND_DISPLAY=wayland-7 WAYLAND_DEBUG=1",
                    lambda: re.search(r"wl_surface.\d+\.attach\(wl_buffer", (system.home / "console.log").read_text()))


def try_archive(release, name, scratch):
    system = BareSystem(release, scratch)
    try:
        shutil.copy(package(f"{name}-0*.tar.gz"), system.home)
        system.shell(f"tar -xf *.tar.gz; mv {name} moved")
        try_first_job(system.shell)
        if name == "trainyard":
            system.shell("add-to-desktop")
            run("desktop-file-validate", system.home / ".local/share/applications/trainyard.desktop")
            try_screens(system)
    finally:
        subprocess.run(system.command("trainctl server stop"), capture_output=True)
        run("mount", "--make-rprivate", system.root)
        run("umount", "--lazy", system.root)


def try_wheels(scratch):
    (scratch / "project").mkdir()
    (scratch / "project/train.py").write_text(SCRIPT)
    environment = {"HOME": str(scratch), "PATH": f"{scratch}/.local/bin:/usr/bin:/bin", "LANG": "C.UTF-8"}

    def shell(script):
        return run("bash", "-ec", script, env=environment, cwd=scratch)

    run(BUILD / "frameworks/installers/bin/uv", "tool", "install", "--offline", package("trainyard-0*.whl"),
        env=environment)
    try:
        assert shell("trainyard --version").split()[1] == shell("trainctl --version").split()[1]
        try_first_job(shell)
    finally:
        shell("trainctl server stop")
    shell(f"python3 -m venv v; v/bin/pip install -q --no-index {shlex.quote(str(package('trainyard_server-*.whl')))}")
    shell("v/bin/trainctl help run; test ! -e v/bin/trainyard")


def try_arm_runner(scratch):
    """It repeats a task under qemu. No server watches it, since qemu gives a process a start time of its own making."""
    programs = BUILD / "package/trees/trainyard-server/bin"
    with Server(programs) as server:
        client = server.client()
        command = "printf 'step,loss\\n1,0.5\\n' >$TRAINYARD_OUTPUT_DIR/metrics.csv; cat /proc/$PPID/cmdline; exit 3"
        job = client.must("POST", "/jobs", {"name": "arm", "command": command})["id"]
        client.await_status(job, "failed")
        shutil.copy(server.data / f"jobs/{job}/attempts/1/worker-0/launch.json", scratch)
        (server.data / f"jobs/{job}/output/metrics.csv").unlink()
        run("qemu-aarch64-static", programs / "trainyard-runner.aarch64", "run", scratch, stdin=subprocess.DEVNULL)
    assert "qemu-aarch64" in (scratch / "log").read_text()
    assert json.loads((scratch / "result.json").read_text())["exitCode"] == 3
    assert b"loss" in (scratch / "store").read_bytes()


def check_files():
    for file in (BUILD / "package/trees").rglob("*"):
        if file.is_file() and (content := file.read_bytes()).startswith(b"\x7fELF"):
            assert bytes(BUILD) not in content, f"{file} names the build folder"
            versions = run("readelf", "--version-info", file)
            needed = [int(minor) for minor in re.findall(r"Name: GLIBC_2\.(\d+)", versions)]
            assert max(needed, default=0) <= 28, f"{file} needs glibc 2.{max(needed)}"
    assert not list((BUILD / "package/trees/trainyard-server").rglob("libQt6Gui*"))


def main():
    check_files()
    trials = [lambda scratch: try_archive("bullseye", "trainyard", scratch),
              lambda scratch: try_archive("trixie", "trainyard", scratch),
              lambda scratch: try_archive("bullseye", "trainyard-server", scratch), try_wheels, try_arm_runner]
    for trial in trials:
        with tempfile.TemporaryDirectory() as scratch:
            trial(Path(scratch))
    print("The archives, the wheels and the Arm runner work.")


main()
