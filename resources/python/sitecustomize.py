"""Makes Python import a job's copy of its project, wherever it would have imported the original.

The runner puts this folder first on PYTHONPATH. Every Python of the job runs this file at its start, so it imports
nothing that is slow, and keeps to what Python 3.6 can read.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterator

COPY = os.environ.get("TRAINYARD_CODE_DIR", "")
ORIGIN = os.environ.get("TRAINYARD_CODE_ORIGIN", "")
SOURCE_ENDINGS = (".py", ".yaml", ".yml", ".json", ".toml", ".gin", ".cfg", ".ini")


def name_tables() -> "Iterator[dict[str, Any]]":
    """Where editable installs that do not use sys.path keep the places of their modules."""
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):  # setuptools
            yield getattr(module, "MAPPING", {})
            yield getattr(module, "NAMESPACES", {})
    for finder in sys.meta_path:
        yield getattr(finder, "_redirections", {})  # hatch and pdm
        yield getattr(finder, "known_source_files", {})  # scikit-build


def project_name(folder: str) -> str:
    for file in ("pyproject.toml", "setup.cfg", "setup.py"):
        path = os.path.join(folder, file)
        if not os.path.isfile(path):
            continue
        with open(path, errors="replace") as lines:
            for line in lines:
                key, _, value = line.replace("setup(", "").partition("=")
                if key.strip() == "name":
                    return value.split(",")[0].strip("\"' )\r\n")
    return ""


def origins() -> "set[str]":
    """The project's folder, and what is installed in its place.

    That is a clone of the same project on another computer, or the copy of another job that has run `pip install -e .`.
    """
    is_here = os.path.isdir(ORIGIN)
    found = {ORIGIN, os.path.realpath(ORIGIN)} if is_here else set()
    name = project_name(COPY)
    places = sys.path + [place for table in name_tables() for place in table.values() if isinstance(place, str)]
    for place in places:
        parent = os.path.dirname(place)
        for folder in (place, parent, os.path.dirname(parent)):
            is_a_copy = "/j-" in folder and folder.endswith("/work")
            if name and os.path.isabs(folder) and (is_a_copy or not is_here) and project_name(folder) == name:
                found.add(folder)
    return found


def in_copy(folder: str) -> str:
    """The same folder in the copy, if that has one of its own. An environment in the project is only linked."""
    path = os.path.abspath(folder)
    for origin in ORIGINS:
        if (path + "/").startswith(origin + "/"):
            copy = COPY + path[len(origin):]
            if os.path.isdir(copy) and os.path.realpath(copy) != os.path.realpath(path):
                return copy
    return folder


def finder_for_copy(entry: str) -> "Any":
    """A path hook, so that it also serves what the code adds to sys.path later."""
    copy = in_copy(entry)
    if copy != entry:
        for hook in sys.path_hooks:
            try:
                return hook(copy)
            except ImportError:
                continue
    raise ImportError(entry)


def redirect() -> None:
    for table in name_tables():
        for name, place in table.items():
            if isinstance(place, str):
                table[name] = os.path.join(in_copy(os.path.dirname(place)), os.path.basename(place))
            else:
                table[name] = [in_copy(folder) for folder in place]
    sys.path[:] = [in_copy(entry) for entry in sys.path]
    sys.path_hooks.insert(0, finder_for_copy)


def file_in_copy(word: str) -> str:
    """For a script or a settings file that an argument or a variable names by its full path."""
    option, equals, path = word.rpartition("=")
    if not path.startswith("/") or not path.endswith(SOURCE_ENDINGS):
        return word
    copy = os.path.join(in_copy(os.path.dirname(path)), os.path.basename(path))
    return option + equals + copy if os.path.isfile(copy) else word


def redirect_arguments() -> None:
    for name, value in list(os.environ.items()):
        if file_in_copy(value) != value:
            os.environ[name] = file_in_copy(value)
    arguments = getattr(sys, "argv", [""])
    arguments[1:] = [file_in_copy(word) for word in arguments[1:]]
    script = arguments[0]
    if file_in_copy(script) != script:  # Python has chosen the file to run by now.
        with open("/proc/self/cmdline", "rb") as file:
            words = [os.fsdecode(word) for word in file.read().split(b"\0")[:-1]]
        words[words.index(script, 1)] = file_in_copy(script)
        os.execv(sys.executable, [sys.executable] + words[1:])


def stay_on_path_of_children() -> None:
    """For a launcher that gives its children a PYTHONPATH of its own."""
    import _posixsubprocess

    own_folder = os.fsencode(os.path.dirname(__file__))
    fork_exec: "Any" = _posixsubprocess.fork_exec

    def with_hook(variable: bytes) -> bytes:
        if variable.startswith(b"PYTHONPATH=") and own_folder not in variable:
            return variable.replace(b"=", b"=" + own_folder + b":", 1)
        return variable

    def start(*arguments: "Any") -> "Any":
        variables = arguments[5]
        if variables is None and own_folder not in os.environb.get(b"PYTHONPATH", own_folder):
            variables = [name + b"=" + value for name, value in os.environb.items()]
        if variables is not None:
            variables = [with_hook(variable) for variable in variables]
        return fork_exec(*arguments[:5], variables, *arguments[6:])

    setattr(_posixsubprocess, "fork_exec", start)


def add_packages(folder: str) -> None:
    """Puts the job's own packages before its environment's. A venv that the job makes does not get them."""
    try:
        with open(folder + "/base", "rb") as file:
            if file.read() != os.fsencode(sys.prefix):
                return
    except FileNotFoundError:  # The job has ended, and this process has outlived it.
        return
    sys.path.insert(0, folder + "/site")
    __import__("site").addsitedir(folder + "/site")


def run_shadowed_module() -> None:
    """The environment may have a sitecustomize of its own."""
    own_folder = os.path.dirname(__file__)
    sys.path[:] = [entry for entry in sys.path if entry != own_folder]
    own_module = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules[__name__] = own_module


if "_TRAINYARD_ADDED" in os.environ:
    add_packages(os.environ["_TRAINYARD_ADDED"])
if COPY and ORIGIN:
    ORIGINS = origins()
    redirect_arguments()
    redirect()
    stay_on_path_of_children()
if "_TRAINYARD_RECORDS" in os.environ:
    __import__("trainyard_recording").start()
if "_TRAINYARD_TASKS" in os.environ:
    sys.path.append(os.path.join(os.path.dirname(__file__), "ranks"))
    __import__("trainyard_ranks").start()
run_shadowed_module()
