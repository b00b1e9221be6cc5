"""The least work of Etna's eruption (cl/lava/rule.h), by the cell and not by the tile.

Cells that only cool are left out, and so are vents, freezing and the lists of awake tiles.
"""

import csv
import json
import os
import subprocess
import tempfile
from pathlib import Path

from limits.model import Work

HERE = Path(__file__).resolve().parent
DATA = Path(os.environ.get("SURFSIM_DATA", HERE.parents[2] / "shared/data"))
STEPS_BETWEEN_COUNTS = 100


def count(surfsim: Path, steps: int) -> list[dict[str, int]]:
    """Runs the eruption again, with a pass that counts the cells of some steps."""
    passes = [{"file": str(HERE / "lava.pass"), "every": STEPS_BETWEEN_COUNTS}]
    settings = ("precision=double", f"steps={steps}", f"passes={json.dumps(passes)}")
    with tempfile.TemporaryDirectory() as out:
        command = [str(surfsim), "run", str(DATA / "etna-2006/2006_000000000000.cfg"), "--out", out]
        command += ["--allow-passes", "--device=cpu", *(f"--set={each}" for each in settings)]
        subprocess.run(command, capture_output=True, check=True)
        rows = csv.DictReader(Path(out, "passes/counts.csv").read_text("utf-8").splitlines())
        return [{key: round(float(value)) for key, value in row.items()} for row in rows]


def work(results: Path, build: Path) -> Work:
    steps = json.loads((results / "summary.json").read_text(encoding="utf-8"))["steps"]
    rows = count(build / "surfsim", steps)
    tested, senders, flows, changed = (
        STEPS_BETWEEN_COUNTS * sum(row[key] for row in rows)
        for key in ("tested", "senders", "flows", "changed")
    )
    return Work(
        counted=f"{tested:.2g} tests of a cell, {senders:.2g} senders, {flows:.2g} flows",
        # A test reads five values and writes the temperature. A flow is written and read, as is a
        # sender's sum of them. A cell that changes reads five values and writes four.
        bytes_moved=8 * (6 * tested + 2 * (flows + senders) + 9 * changed),
        bytes_held=8 * max(6 * row["tested"] + row["flows"] + row["senders"] for row in rows),
        # A test: the chill 2, its root 14, the critical height 15, the yield level 4, eight levels
        # 16, and the lowest 8. A sender: its relaxation 15, sorting 22, means 15, and 9 to choose
        # who gets lava. A flow: 3 to send and 2 to gather it. A change: mixing and cooling 15.
        float64=59 * tested + 61 * senders + 5 * flows + 15 * changed,
        int32=2 * (5 * tested + 2 * senders),  # the exponents of the root and the powers
        divide64=2 * tested + 2 * changed,
    )
