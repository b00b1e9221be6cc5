"""The least work of the wet etch's steps (cl/wafer/wet).

Copies in halos are left out, and so are the mask and the passage to and from atoms.
"""

import json
import subprocess
from pathlib import Path
from typing import Any

from limits.model import Work

NEIGHBOURS = 16
BRICK_SITES = 2 * 12**3


def wet_etch_work(counts: dict[str, Any]) -> Work:
    """`counts` is what `bench_wet_etch counts` prints: sums over the steps."""
    removals, retimed, listed = counts["removals"], counts["retimed"], counts["listed"]
    # Each removal uncovers about one atom. Those of a whole sheet share their type and their time.
    single = removals - counts["in_sheets"]
    summed = single + retimed
    return Work(
        counted=f"{removals:.2g} removals, {retimed:.2g} new rates",
        # An atom in an active brick has its due and its tag read. Both are written for a new atom
        # and for a new rate, and an event is written and read.
        bytes_moved=8 * (listed + removals + retimed + removals),
        bytes_held=(8 * listed + 3 / 8 * BRICK_SITES * counts["visits"]) / counts["steps"],
        # A mean age takes two conversions, and a new rate eight more operations.
        float32=2 * summed + 8 * retimed,
        # A listed atom: two comparisons and a minimum. An event: 3. A change: 15 sums and 10 to
        # unpack it. A new atom's type: ten words masked, counted and added; its age: 3 maxima.
        int32=3 * listed + 3 * removals + 25 * summed + 33 * single,
        divide32=summed,
        # A listed atom's stamp, a change's marks, and two lives for a new rate. A removal: its
        # bit, two marks set and cleared, four bonded marks, ten words for the type and a life.
        scattered=listed - counts["in_sheets"] + NEIGHBOURS * summed + 2 * retimed + 20 * single,
    )


def work(results: Path, build: Path) -> Work:
    command = [str(build / "bench" / "bench_wet_etch"), "counts"]
    counts = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    etch = json.loads((results / "summary.json").read_text(encoding="utf-8"))["process"][-1]
    if abs(counts["steps"] - etch["time_steps"]) > 1:
        raise ValueError("bench_wet_etch counts another case than the one that was run")
    return wet_etch_work(counts)
