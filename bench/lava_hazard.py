#!/usr/bin/env python3
"""Times a hazard map of Etna-sized eruptions on two threads and on one.

Every eruption has the volume and the duration of July 2006, and the vents are scattered over the
upper Valle del Bove. The terrain is etna-2006/ in the folder SURFSIM_DATA (default ../shared/data).
The exit status is 1 if two threads give less than 1.8 times the eruptions a second of one, or if
the two runs disagree on an eruption.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("SURFSIM_DATA", ROOT.parent / "shared/data")).resolve()
TERRAIN = DATA / "etna-2006/2006_000000000000_Morphology.asc"
TARGET_GAIN = 1.8
# A kilometre square round the vents of 2006.
CORNER_M, SIDE_M = (499900, 4177100), 1000


class Timing(NamedTuple):
    seconds: float
    outcomes: list[tuple[str, str, str]]  # of each eruption, in the order of the vents
    steps: int

    def per_second(self) -> float:
        return len(self.outcomes) / self.seconds


def vent(index: int) -> list[float]:
    """A point of Roberts' sequence, any start of which covers the square evenly."""
    plastic = 1.324717957244746
    return [round(CORNER_M[i] + SIDE_M * ((0.5 + index / plastic ** (i + 1)) % 1)) for i in (0, 1)]


def make_map(options: argparse.Namespace, eruptions: int, threads: int) -> Timing:
    recipe = {
        "model": "lava_hazard",
        "terrain": str(TERRAIN),
        "vents": [{"at": vent(i)} for i in range(eruptions)],
        "classes": [{"rate": {"volume": "4.7 Mm3", "duration": "10 d", "peak": 0.3}}],
    }
    limits = dict.fromkeys(["POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"], str(threads))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "etna.yaml").write_text(json.dumps(recipe, ensure_ascii=False), encoding="utf-8")
        command = [options.surfsim, "run", folder / "etna.yaml", "--out", folder, "--device=cpu"]
        command += [f"--set={override}" for override in options.set]
        ran = subprocess.run(command, env=os.environ | limits, capture_output=True, check=False)
        if ran.returncode != 0:
            sys.exit(ran.stderr.decode(errors="replace"))
        summary = json.loads((folder / "summary.json").read_bytes())
        rows = csv.DictReader((folder / "eruptions.csv").read_text().splitlines())
        outcomes = [(row["steps"], row["area_m2"], row["lost_m3"]) for row in rows]
    return Timing(summary["seconds"]["simulate"], outcomes, summary["steps"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--eruptions", type=int, default=1000, metavar="N")
    parser.add_argument(
        "--one-thread-eruptions", type=int, metavar="N", help="only the first N; default: all"
    )
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--surfsim", type=Path, default=ROOT / "build/surfsim")
    options = parser.parse_args()
    if not TERRAIN.exists():
        sys.exit(f"{TERRAIN} is missing; set SURFSIM_DATA to the folder that holds etna-2006/")

    print("| Threads | Eruptions | Seconds | Eruptions a second | Steps an eruption |")
    print("|---|---|---|---|---|")
    timings = []
    for threads, count in enumerate([options.one_thread_eruptions, options.eruptions], 1):
        timing = make_map(options, count or options.eruptions, threads)
        timings.append(timing)
        print(
            f"| {threads} | {len(timing.outcomes)} | {timing.seconds:.1f} "
            f"| {timing.per_second():.2f} | {timing.steps / len(timing.outcomes):.0f} |",
            flush=True,
        )
    one, two = timings
    gain = two.per_second() / one.per_second()
    agree = all(a == b for a, b in zip(one.outcomes, two.outcomes, strict=False))
    print(f"\nTwo threads give {gain:.2f} times the rate of one; the target is {TARGET_GAIN}.")
    print(f"The eruptions that both ran {'agree' if agree else 'DISAGREE'}.")
    return 0 if gain >= TARGET_GAIN and agree else 1


if __name__ == "__main__":
    sys.exit(main())
