"""trainctl's completion, in a real bash. Argument: the programs' folder."""

import shlex
import subprocess
import sys

from checkout import ROOT, Server, say


def completions(server, *words):
    script = f"""source {shlex.quote(str(ROOT / "packaging/completion/trainctl.bash"))}
        COMP_WORDS=({shlex.join(words)}) COMP_CWORD={len(words) - 1}
        $(complete -p trainctl | grep -o '_[a-z_]*') trainctl
        printf '%s\\n' "${{COMPREPLY[@]}}"
    """
    environment = server.environment | {"PATH": f"{server.programs}:/usr/bin:/bin"}
    return subprocess.check_output(["bash", "-c", script], env=environment, cwd=server.home, text=True).splitlines()


with Server(sys.argv[1]) as server:
    say(server, "run", "--name", "resnet $(touch ran) 1", "--", "true")
    assert completions(server, "trainctl", "sub") == ["submit"]
    assert completions(server, "trainctl", "queue", "pa") == ["pause"]
    assert completions(server, "trainctl", "logs", "--fo") == ["--follow"]
    assert [shlex.split(word) for word in completions(server, "trainctl", "logs", "res")] == [["resnet $(touch ran) 1"]]
    assert not (server.home / "ran").exists()
    assert completions(server, "trainctl", "list", "--status", "failed,qu") == ["failed\\,queued"]
    assert completions(server, "trainctl", "list", "--project", "de") == ["default"]
    server.stop()
    assert completions(server, "trainctl", "logs", "res") == [""]
    assert server.trainctl("server", "status").returncode == 1, "a completion has started the server"
