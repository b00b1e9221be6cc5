"""The binary interface that the public headers declare, as libabigail sees it.

Usage: abi.py RECORD.abi     writes the record of a release

The libraries' own debugging information is full of private types, and may be absent. So the
headers are compiled into a stand-in, with an empty body for each function and a variable of each
public type. The test `exports` ties the real libraries to the same headers.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

INCLUDE = Path(__file__).resolve().parents[2] / "include"


def stand_in(include):
    headers = sorted(include.glob("surfsim/*.h"))
    text = re.sub(r"/\*.*?\*/", "", "".join(h.read_text("utf-8") for h in headers), flags=re.S)
    lines = [f"#include <surfsim/{header.name}>" for header in headers]
    lines += [f"{head} {{}}" for head in re.findall(r"^SURFSIM_API\s([^;]*);", text, flags=re.M)]
    lines += [f"{name} type_{name};" for name in re.findall(r"^} (\w+);", text, flags=re.M)]
    return "\n".join(lines)


def describe(include):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "api.c").write_text(stand_in(include))
        build = ["cc", "-w", "-g", "-shared", "-fPIC", f"-I{include}", "api.c", "-o", "api.so"]
        subprocess.run(build, cwd=folder, check=True)
        omitted = ["show-locs", "corpus-path", "comp-dir-path", "parameter-names", "elf-needed"]
        dump = ["abidw", "--type-id-style", "hash", *(f"--no-{o}" for o in omitted), "api.so"]
        return subprocess.check_output(dump, cwd=folder, text=True)


def structs(root):
    return {s.get("name"): s for s in root.iter("class-decl") if s.get("size-in-bits")}


def without_growth(now, released):
    """Takes off the members that lie past the released end of a struct that starts with `size`."""
    root = ElementTree.fromstring(now)
    present = structs(root)
    for name, old in structs(ElementTree.fromstring(released)).items():
        new, end = present.get(name), int(old.get("size-in-bits"))
        if new is None or old.find("data-member/var-decl").get("name") != "size":
            continue
        for member in new.findall("data-member"):
            if int(member.get("layout-offset-in-bits")) >= end:
                new.remove(member)
                new.set("size-in-bits", str(end))
    # A variable's symbol would show the growth again.
    old_symbols = ElementTree.fromstring(released).iter("elf-symbol")
    sizes = {symbol.get("name"): symbol.get("size") for symbol in old_symbols}
    for symbol in root.iter("elf-symbol"):
        if sizes.get(symbol.get("name")):
            symbol.set("size", sizes[symbol.get("name")])
    return ElementTree.tostring(root, encoding="unicode")


def lost_names(now, released):
    """abidiff calls a renamed member harmless, but a program that uses it no longer compiles."""

    def names(text):
        members = structs(ElementTree.fromstring(text)).items()
        return {f"{name}.{m.get('name')}" for name, s in members for m in s.iter("var-decl")}

    return sorted(n for n in names(released) - names(now) if not n.endswith(".reserved"))


def breaks(include, record):
    """What would break a program that was written against `record`; empty if nothing would."""
    released, now = record.read_text(), describe(include)
    with tempfile.NamedTemporaryFile("w", suffix=".abi") as present:
        present.write(without_growth(now, released))
        present.flush()
        command = ["abidiff", "--no-added-syms", "--no-default-suppression", record, present.name]
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    report = f"{done.stdout}abidiff gave {done.returncode}\n" if done.returncode else ""
    return report + "".join(f"{name} is gone\n" for name in lost_names(now, released))


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(describe(INCLUDE))
