"""Includes point one way, and only lib/core calls OpenCL. See docs/architecture.md."""

import posixpath
import re
from pathlib import Path

# A part may include itself and those on a lower level.
LEVELS = {
    "core": 0,
    "parallel": 1,
    "geometry": 2,
    "wafer": 3,
    "lava": 3,
    "tectonics": 3,
    "bsp": 3,
    "io": 4,
    "tools": 5,
    "examples": 5,
}
# Both act on the wafer, and neither knows of the other.
ETCHERS = {"wet", "drie"}

# surfsim.h includes every simulator, so it counts as io.
PUBLIC_HEADERS = {
    "core": "context field opencl",
    "geometry": "compare mesh reconstruct render tree",
    "wafer": "dry_etch etchant profile wafer",
    "lava": "lava",
    "tectonics": "tectonics",
    "bsp": "pass pass_fields",
    "io": "calibration checkpoint fit io layout mesh_file pass_files recipe surfsim sweep"
    " wafer_files",
}
OWNERS = {
    f"include/surfsim/{name}.h": part
    for part, names in PUBLIC_HEADERS.items()
    for name in names.split()
}

# All that libsurfsim-io and the tool see of libsurfsim's inside. These have no .c file, and stand
# on the public API and on each other.
HELPER_NAMES = "ascii basics c_locale clock memory params path random types"
HELPERS = {f"lib/core/{name}.h" for name in HELPER_NAMES.split()}

INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*([<"])([^>"\n]+)', re.MULTILINE)
COMMENT_OR_STRING = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|'\\?.'""", re.DOTALL)
OPENCL_CALL = re.compile(r"\bcl[A-Z]\w*(?=\s*\()")


def part_of(path: str) -> str | None:
    top, folder, *_ = path.split("/")
    part = OWNERS.get(path) if top == "include" else folder if top in ("lib", "cl") else top
    return part if part in LEVELS else None


def resolve(path: str, name: str, files: dict[str, str]) -> str | None:
    roots = ["cl"] if path.startswith("cl/") else ["include", "lib", "."]
    places = (posixpath.join(root, name) for root in [posixpath.dirname(path), *roots])
    return next((place for place in map(posixpath.normpath, places) if place in files), None)


def objection(path: str, header: str) -> str | None:
    own, other = part_of(path), part_of(header)
    if not own or not other:
        return None
    is_public = header.startswith("include/")
    if LEVELS[other] > LEVELS[own]:
        return f"{other} is above {own}"
    if other != own and LEVELS[other] == LEVELS[own]:
        return f"{own} and {other} must not know of each other"
    if own == "wafer" and {*path.split("/"), *header.split("/")} >= ETCHERS:
        return "wet and drie must not know of each other"
    if path.startswith("include/") and not is_public:
        return "a public header may include only public ones"
    if path in HELPERS and not is_public and header not in HELPERS:
        return "a helper may include only helpers and public headers"
    is_shared = is_public or (header in HELPERS and own != "examples")
    if LEVELS[own] >= LEVELS["io"] and other != own and not is_shared:
        return f"it is private to {other}"
    return None


def faults_in(path: str, files: dict[str, str]) -> list[str]:
    if not part_of(path):
        return [f"{path}: give it a part in {Path(__file__).name}"]
    text, faults = files[path], []
    may_use_opencl = path.startswith("lib/core/") and path not in HELPERS
    for bracket, name in INCLUDE.findall(text):
        if header := resolve(path, name, files):
            reason = objection(path, header)
        elif name.startswith(("CL/", "OpenCL/")):
            reason = None if may_use_opencl else "only lib/core uses OpenCL"
        else:
            reason = "it is in none of the parts" if bracket == '"' else None
        if reason:
            faults.append(f"{path} includes {name}, but {reason}")
    if not may_use_opencl:
        calls = OPENCL_CALL.findall(COMMENT_OR_STRING.sub("", text))
        faults += [f"{path} calls {call}, but only lib/core uses OpenCL" for call in calls]
    return faults


def read_tree() -> dict[str, str]:
    root = Path(__file__).resolve().parents[2]
    return {
        path.relative_to(root).as_posix(): path.read_text(encoding="utf-8")
        for top in ["include", "lib", "cl", "tools", "examples"]
        for path in sorted((root / top).rglob("*"))
        if path.suffix in (".c", ".h", ".cl")
    }
