"""Every link and picture of the README and the manual leads to a file, and to a heading that it has."""

import re

from checkout import ROOT


def anchors_of(page):
    return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            for title in re.findall(r"^#+ (.+)", page.read_text(), re.M)]


def main():
    broken, used = [], set()
    for page in [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            used.add(target := (page.parent / path).resolve() if path else page)
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
            elif page.parent.name == "docs" and target.suffix not in (".md", ".png"):
                broken.append(f"{page.name}: the console cannot show {path}")
    assert not broken, broken
    listed = set(re.findall(r"^- \[.+?\]\((.+?)\)", (ROOT / "docs/README.md").read_text(), re.M))
    assert listed | {"README.md"} == {page.name for page in (ROOT / "docs").glob("*.md")}
    assert not (unused := set((ROOT / "docs").rglob("*.*")) - used), unused


main()
