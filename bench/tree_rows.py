"""Turns what bench_tree records into rows of the table."""

from typing import Any

from limits.geometry import tree_work
from rows import Row

# By scene and task: the case, and its target.
CASES: dict[tuple[str, str], tuple[str, float | None]] = {
    ("points", "build"): ("Point tree, build", 2),
    ("points", "nearest"): ("Nearest point", 2),
    ("points", "nearest16"): ("16 nearest points", 2),
    ("waves", "build"): ("Triangle tree, build", 1),
    ("waves", "camera"): ("Camera rays", 0.5),
    ("waves", "diffuse"): ("Diffuse rays", 0.5),
    ("rods", "build"): ("Slivers, build", None),
    ("rods", "camera"): ("Slivers, camera rays", None),
    ("rods", "diffuse"): ("Slivers, diffuse rays", None),
}


def tree_row(record: dict[str, Any]) -> Row:
    case, target = CASES[record["scene"], record["task"]]
    return Row(case, target, tree_work(record), record["peer"], record["ours_s"], record["peer_s"])
