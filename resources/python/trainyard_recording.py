"""Lets an unchanged script run without a terminal or a W&B login, and notes what it runs with.

sitecustomize calls start() in every Python of a task. Like that file, this one imports nothing that is slow, and keeps
to what Python 3.6 can read.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

FOLDER = os.path.dirname(os.path.abspath(__file__))


def save(name: str, text: str) -> None:
    draft = os.path.join(FOLDER, f".{name}.{os.getpid()}")
    try:
        with open(draft, "w", encoding="utf-8", errors="replace") as file:
            file.write(text)
        os.rename(draft, os.path.join(FOLDER, name))
    except OSError:  # The training matters more than this note.
        pass


def names_in(folder: str) -> "list[str]":
    try:
        return os.listdir(folder)
    except OSError:
        return []


def installed_packages() -> "dict[str, str]":
    """The names of the folders have the versions, so no file is opened."""
    packages: "dict[str, str]" = {}
    for folder in sys.path:
        for entry in names_in(folder) if os.path.realpath(folder).endswith("-packages") else []:
            stem, ending = os.path.splitext(entry)
            if ending in (".dist-info", ".egg-info") and "-" in stem:
                name, version = stem.split("-")[:2]
                packages.setdefault(name.lower().replace("_", "-"), version)
    return packages


def cuda_version(packages: "dict[str, str]") -> str:
    for name, version in packages.items():
        if name.startswith("nvidia-cuda-runtime"):
            return version
    for entry in names_in(os.path.join(sys.prefix, "conda-meta")):
        if entry.startswith("cuda-version-"):
            return entry.split("-")[2]
    return os.environ.get("CUDA_VERSION", "")


def runs_own_code() -> bool:
    """Launchers and tools, such as conda and pip, are installed beside their Python."""
    script = getattr(sys, "argv", [""])[0]
    return script.endswith(".py") and not os.path.abspath(script).startswith(sys.prefix + "/lib")


def note_environment() -> None:
    """The last Python counts, until one runs the project's code. What that one starts are only its helpers."""
    if "_TRAINYARD_NOTED" in os.environ:
        return
    if runs_own_code():
        os.environ["_TRAINYARD_NOTED"] = "1"
    packages = installed_packages()
    packages.update(python=sys.version.split()[0], cuda=cuda_version(packages))
    save("environment", "".join(f"{name} {version}\n" for name, version in sorted(packages.items())))


def note_defaults(argparse: "Any") -> None:
    """The job knows the options that it was given, and those may be secrets."""
    parse = argparse.ArgumentParser.parse_known_args

    def parse_known_args(parser: "Any", *arguments: "Any", **keywords: "Any") -> "Any":
        options, rest = parse(parser, *arguments, **keywords)
        main = getattr(sys.modules.get("__main__"), "__file__", "")
        if main.endswith(".py") and "-packages/" not in main:
            try:
                import json
            except ImportError:  # Debian's minimal Python has none.
                return options, rest
            defaults = {
                name: value
                for name, value in vars(options).items()
                if isinstance(value, (bool, int, float, str)) and value == parser.get_default(name)
                if not (isinstance(value, str) and len(value) > 7 and value in os.environ.values())
            }
            if defaults:
                save("args.json", json.dumps(defaults, ensure_ascii=False))
        return options, rest

    argparse.ArgumentParser.parse_known_args = parse_known_args


def lacks_login(error: Exception) -> bool:
    text = str(error).lower()
    return type(error).__name__ in ("UsageError", "AuthenticationError") and "key" in text and "configured" in text


def stay_offline_without_login(wandb: "Any") -> None:
    """Only where W&B would fail, so that a key which the script loads by itself still counts."""
    import functools

    if not hasattr(wandb, "init") or not hasattr(wandb, "login"):
        return
    init, login = wandb.init, wandb.login

    @functools.wraps(init)
    def init_offline(*arguments: "Any", **keywords: "Any") -> "Any":
        try:
            return init(*arguments, **keywords)
        except Exception as error:
            if not lacks_login(error):
                raise
        sys.stderr.write("trainyard: There is no W&B login, so this run is offline. `wandb sync` uploads it later.\n")
        return init(*arguments, **{**keywords, "mode": "offline"})

    @functools.wraps(login)
    def try_login(*arguments: "Any", **keywords: "Any") -> "Any":
        try:
            return login(*arguments, **keywords)
        except Exception as error:
            if not lacks_login(error):
                raise
        return False

    wandb.init, wandb.login = init_offline, try_login


def print_progress_bars(live: "Any") -> None:
    """Rich draws a bar only on a terminal. Here it is printed over itself once a second, as tqdm's is."""
    import io
    import time

    refresh = live.Live.refresh

    def refresh_and_print(display: "Any") -> None:
        refresh(display)
        progress = getattr(getattr(display, "_get_renderable", None), "__self__", None)
        console = display.console
        last_time, last_text = getattr(display, "_trainyard_printed", (0.0, ""))
        if console.is_terminal or not display.is_started or not hasattr(progress, "tasks"):
            return
        if time.monotonic() - last_time < 1:
            return
        plain = live.Console(file=io.StringIO(), width=240, color_system=None)
        plain.print(display.get_renderable())
        lines = [" ".join(line.split()) for line in plain.file.getvalue().splitlines()]
        text = "".join(f"\r{line} " for line in lines if line)
        display._trainyard_printed = (time.monotonic(), text)
        if text != last_text:
            console.file.write(text + "\r")
            console.file.flush()

    live.Live.refresh = refresh_and_print


def answer_stty_size(subprocess: "Any") -> None:
    """Progress bars ask it for the width, and it fails without a terminal."""
    begin = subprocess.Popen.__init__

    def begin_process(process: "Any", args: "Any", *arguments: "Any", **keywords: "Any") -> None:
        if isinstance(args, str) and args.strip() == "stty size":
            args = "echo 24 120"
        elif isinstance(args, (list, tuple)) and list(args) == ["stty", "size"]:
            args = ["echo", "24", "120"]
        begin(process, args, *arguments, **keywords)

    subprocess.Popen.__init__ = begin_process


class WrittenFiles:
    """Lists the files and folders that this Python makes. In a folder that others use too, nothing else tells."""

    def __init__(self) -> None:
        self.seen: "set[Any]" = set()
        self.add_line(b"")

    def add_line(self, line: bytes) -> None:
        try:
            descriptor = os.open(os.path.join(FOLDER, "written"), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
            os.write(descriptor, line)
            os.close(descriptor)
        except OSError:
            pass

    def note(self, path: "Any") -> None:
        if not isinstance(path, (str, bytes, os.PathLike)) or len(self.seen) > 50_000:
            return
        full = os.fsencode(os.path.abspath(path))
        if full not in self.seen and not full.startswith(os.fsencode(FOLDER)) and b"/__pycache__" not in full:
            self.seen.add(full)
            self.add_line(os.path.realpath(full) + b"\0")

    def hear(self, event: str, arguments: "Any") -> None:
        try:
            if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
                self.note(arguments[0])
            elif event == "os.rename":
                self.note(arguments[1])
            elif event == "os.mkdir" and not os.path.lexists(arguments[0]):
                self.note(arguments[0])
        except (OSError, TypeError, ValueError):  # The call itself will complain, if there is cause.
            pass

    def follow_torch(self, serialization: "Any") -> None:
        """Its files are opened in C++, of which Python hears nothing."""
        open_writer = serialization._open_zipfile_writer

        def note_and_open(file: "Any", *arguments: "Any", **keywords: "Any") -> "Any":
            self.note(file)
            return open_writer(file, *arguments, **keywords)

        serialization._open_zipfile_writer = note_and_open


class AfterImport:
    """A finder that calls a function with each of some modules, once that has been imported."""

    def __init__(self, actions: "dict[str, Callable[[Any], None]]") -> None:
        self.actions = actions

    def find_spec(self, name: str, path: "Any" = None, target: "Any" = None) -> "Any":
        if name not in self.actions:
            return None
        finders = [finder for finder in sys.meta_path if finder is not self and hasattr(finder, "find_spec")]
        spec: "Any" = next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)
        if spec is None or type(spec.loader).__name__ != "SourceFileLoader":
            return spec
        execute = spec.loader.exec_module

        def execute_and_act(module: "Any") -> None:
            execute(module)
            try:
                self.actions[name](module)
            except AttributeError:  # The project has a module of its own by that name.
                pass

        spec.loader.exec_module = execute_and_act
        return spec


def start() -> None:
    note_environment()
    actions: "dict[str, Callable[[Any], None]]" = {
        "argparse": note_defaults,
        "rich.live": print_progress_bars,
        "subprocess": answer_stty_size,
        "wandb": stay_offline_without_login,
    }
    if os.environ["_TRAINYARD_RECORDS"] == "writes" and hasattr(sys, "addaudithook"):
        written = WrittenFiles()
        sys.addaudithook(written.hear)
        actions["torch.serialization"] = written.follow_torch
    for name in actions.keys() & sys.modules.keys():
        actions[name](sys.modules[name])
    sys.meta_path.insert(0, AfterImport(actions))
