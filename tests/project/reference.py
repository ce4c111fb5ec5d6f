"""The manual's tables of commands are what trainctl says, and its help is complete. Argument: the programs' folder.

With --write after that, the tables are brought up to date.
"""

import re
import subprocess
import sys

from checkout import ROOT, help_pages

PAGE = ROOT / "docs/trainctl.md"


def main():
    tables = subprocess.check_output([f"{sys.argv[1]}/trainctl", "--reference"], text=True)
    current = PAGE.read_text().partition("\n### Start jobs")[0] + "\n" + tables
    if "--write" in sys.argv:
        PAGE.write_text(current)
    assert PAGE.read_text() == current, "Run this with --write."

    pages = help_pages(sys.argv[1])
    assert len(pages) > 100
    for command, text in pages.items():
        assert f"For example:\n  trainctl {command}" in text, f"{command} has no example"
        assert not re.search(r"^  -\S+ VALUE\b", text, re.M), f"{command} leaves a value unnamed"
        assert not re.search(r"  (By default|Such as|On Slurm$|Of )", text, re.M), f"{command} has half a description"
    wrong = subprocess.run([f"{sys.argv[1]}/trainctl", "help", "queue", "mvoe"], capture_output=True, text=True)
    assert wrong.returncode == 2 and "“move”" in wrong.stderr, wrong.stderr


main()
