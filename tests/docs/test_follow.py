"""Follows each page as a reader would: types its commands in turn, and runs its C programs.

Name pages, as in `test_follow.py lava.md`, to follow only those.
"""

import os
import sys

from manual import BUILD, COMPILER, SURFSIM, failure, is_placeholder, pages

# Commands that install, need another program's source or open a window are not typed.
PROGRAMS = ("surfsim", "build/surfsim", "awk", "gmsh", "python3")


def can_be_typed(line, words):
    if words[0] not in PROGRAMS or (words[0] == "python3" and words[1] != "-c"):
        return False
    if words[0].endswith("surfsim") and any(is_placeholder(w) for w in words if "$" not in w):
        return False
    return "$SURFSIM_DATA" not in line or "SURFSIM_DATA" in os.environ


def follow(page, folder):
    """Gives each thing that was tried, and its failure if it had one."""
    (folder / "build").mkdir()
    (folder / "build/surfsim").symlink_to(SURFSIM)
    (folder / "build/python3").symlink_to(sys.executable)
    environment = os.environ | {"PATH": f"{folder}/build{os.pathsep}{os.environ['PATH']}"}
    for line, words in page.commands():
        if can_be_typed(line, words):
            yield line, failure(["bash", "-c", line], cwd=folder, env=environment)
        elif "$SURFSIM_DATA" in line:
            print(f"{page.path.name}: the rest needs SURFSIM_DATA")
            break
    libraries = [f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lsurfsim-io", "-lsurfsim"]
    for block in page.code("c"):
        if "int main(" in block.text:
            (folder / "main.c").write_text(block.text, encoding="utf-8")
            yield (
                f"the program at line {block.line}",
                failure([*COMPILER, "main.c", *libraries], cwd=folder)
                or failure(["./a.out"], cwd=folder),
            )


def main():
    tried = failed = 0
    for page in pages():
        if page.path.name in sys.argv[1:] or not sys.argv[1:]:
            with page.desk() as folder:
                for what, fault in follow(page, folder):
                    print(f"{page.path.name}: {what}: {fault or 'ok'}", flush=True)
                    tried, failed = tried + 1, failed + bool(fault)
    print(f"{tried} tried, {failed} failed")
    return failed > 0 or tried == 0


if __name__ == "__main__":
    sys.exit(main())
