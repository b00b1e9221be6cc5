"""Time lava flows on Etna, in double precision, after showing that the answers agree.

etna    the whole eruption of 2006, against the SCIARA-fv2 reference, which takes about a minute
vents   200 vents on the same terrain for 500 steps, against the reference
large   the eruption of 2006 on a terrain of 100 times the area, against the plain one

SCIARA_REFERENCE names the reference's program, built with OpenMP. SURFSIM_DATA names the folder
that holds etna-2006. Keep the machine idle: other work distorts the ratio.
"""

import argparse
import json
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import numpy as np
import tifffile
from comparison import (
    ROOT,
    Heights,
    Machine,
    Runs,
    Timing,
    parse_timing_arguments,
    within,
)
from limits.lava import work
from rows import Claim

DATA = Path(os.environ.get("SURFSIM_DATA", ROOT.parent / "shared/data"))
ETNA = DATA.resolve() / "etna-2006/2006_000000000000"
HEADER_LINES = 6


@dataclass
class Flow(Timing):
    thickness_m: Heights


def read_grid(path: str | Path) -> Heights:
    return np.loadtxt(path, skiprows=HEADER_LINES)


def etna_header() -> list[str]:
    return Path(f"{ETNA}_Morphology.asc").read_text().splitlines()[:HEADER_LINES]


def etna_placing() -> tuple[float, float, float]:
    """The west edge, the north edge and the cell."""
    _, rows, west, south, cell, _ = (float(line.split()[1]) for line in etna_header())
    return west, south + rows * cell, cell


def run_surfsim(machine: Machine, stem: Path, *overrides: str) -> Flow:
    out = machine.results
    options = ["--device=cpu", *(f"--set={o}" for o in ("precision=double", *overrides))]
    cost = machine.execute(machine.surfsim, "run", f"{stem}.cfg", "--out", out, *options)
    summary = json.loads((out / "summary.json").read_bytes())
    thickness = tifffile.imread(out / "thickness.tif").astype(np.float64)
    return Flow("surfsim", summary["seconds"]["simulate"], *cost, thickness)


def run_reference(machine: Machine, stem: Path, steps: int, liquid_limit_m: float) -> Flow:
    """It runs `steps`, and on until the vents stop and its sum of liquid is below the limit."""
    out = machine.folder / "reference"
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir()
    limits = (str(steps), str(min(steps, 1000)), str(liquid_limit_m))
    cost = machine.execute(os.environ["SCIARA_REFERENCE"], f"{stem}.cfg", out / "flow", *limits)
    elapsed = re.search(r"Elapsed time \[s\]: (\S+)", (machine.folder / "log").read_text())
    grids = [out / f"flow_{steps:012}_{n}Thickness.stt" for n in ("", "SolidifiedLava")]
    if not elapsed or not all(grid.exists() for grid in grids):
        sys.exit(f"The reference did not stop after {steps} steps with its time and its grids.")
    return Flow("SCIARA-fv2", float(elapsed[1]), *cost, read_grid(grids[0]) + read_grid(grids[1]))


def copy_etna(machine: Machine) -> Path:
    """The reference wants its grids named .stt."""
    stem = machine.folder / ETNA.name
    for suffix in (".cfg", "_EmissionRate.txt", "_Morphology.asc", "_Vents.asc"):
        shutil.copyfile(f"{ETNA}{suffix}", f"{stem}{suffix.replace('.asc', '.stt')}")
    return stem


def same_flow(ours: Heights, peer: Heights) -> bool:
    """A last bit rearranges the thickness within some thousand steps, so this judges outlines."""
    covered = ours > 0, peer > 0
    cells = [int(mask.sum()) for mask in covered]
    overlap = (covered[0] & covered[1]).sum() / (covered[0] | covered[1]).sum()
    print(
        f"  surfsim and the reference: {cells[0]} and {cells[1]} cells, "
        f"thickness at most {abs(ours - peer).max():.2g} m apart"
    )
    verdicts = [
        within("area covered by only one", 100 * (1 - overlap), 10, "%"),
        within("difference in area", 100 * (cells[0] / cells[1] - 1), 3, "%"),
        within("difference in volume", 1e6 * (ours.sum() / peer.sum() - 1), 1, "ppm"),
    ]
    return all(verdicts)


def compare(ours: Callable[[], Flow], theirs: Callable[[], Flow], runs: int) -> Runs:
    cold = ours().show(", cold kernel cache")
    peer = [theirs().show()]
    if not same_flow(cold.thickness_m, peer[0].thickness_m):
        sys.exit("The answers differ, so the times cannot be compared.")
    warm = [ours().show()]
    for _ in range(runs - 1):
        peer.append(theirs().show())
        warm.append(ours().show())
    return Runs(cold, warm, peer)


def time_etna(machine: Machine, runs: int) -> None:
    stem, steps = copy_etna(machine), 16000
    timed = compare(
        lambda: run_surfsim(machine, stem, f"steps={steps}"),
        lambda: run_reference(machine, stem, steps, liquid_limit_m=1),
        runs,
    )
    timed.report(Claim("Lava, Etna", 100, work(machine.results, machine.surfsim.parent)))


def time_vents(machine: Machine, runs: int) -> None:
    """The vents keep away from the border, where the reference has no sink."""
    stem, steps = copy_etna(machine), 500
    ids = np.zeros(read_grid(f"{ETNA}_Vents.asc").shape, dtype=int)
    ids[100:280:18, 100:400:15] = np.arange(1, 201).reshape(10, 20)
    np.savetxt(f"{stem}_Vents.stt", ids, fmt="%d", header="\n".join(etna_header()), comments="")
    tables = "".join(f"[VENT_ID]\n{i}\n[EMISSION_RATE]\n0.5\n0.25\n" for i in range(1, 201))
    Path(f"{stem}_EmissionRate.txt").write_text(f"[TIME]\n28800\n{tables}[END]\n")
    timed = compare(
        lambda: run_surfsim(machine, stem, f"steps={steps}"),
        lambda: run_reference(machine, stem, steps, liquid_limit_m=1e12),
        runs,
    )
    timed.report(Claim("Lava, 200 vents", None, None))


def write_large_terrain(path: Path) -> tuple[slice, slice]:
    """Etna amid its mirror images, ten by ten. Gives the place of the original."""
    terrain = read_grid(f"{ETNA}_Morphology.asc")
    rows, columns = terrain.shape
    west, north, cell = etna_placing()
    corner = (0, 0, 0, west - 4 * columns * cell, north + 4 * rows * cell, 0)
    tags = [(33550, "d", 3, (cell, cell, 0), False), (33922, "d", 6, corner, False)]
    large = np.pad(terrain, ((4 * rows, 5 * rows), (4 * columns, 5 * columns)), mode="symmetric")
    tifffile.imwrite(path, large, extratags=tags)
    return slice(4 * rows, 5 * rows), slice(4 * columns, 5 * columns)


def time_large(machine: Machine, runs: int) -> None:
    path = machine.folder / "large.tif"
    original = write_large_terrain(path)
    west, north, cell = etna_placing()
    ids = read_grid(f"{ETNA}_Vents.asc")
    common = ["mapped_flow="] + [
        f"vents.{ids[row, column]:.0f}.at=[{west + (column + 0.5) * cell}, "
        f"{north - (row + 0.5) * cell}]"
        for row, column in np.argwhere(ids > 0)
    ]
    run_surfsim(machine, ETNA, *common).show(", cold kernel cache")
    plain_s, large_s = [], []
    for _ in range(runs):
        plain = run_surfsim(machine, ETNA, *common).show(", plain")
        large = run_surfsim(machine, ETNA, *common, f"terrain={path}").show(", 100 times the area")
        if not np.array_equal(plain.thickness_m, large.thickness_m[original]):
            sys.exit("The flows differ, so the times cannot be compared.")
        plain_s.append(plain.simulate_s)
        large_s.append(large.simulate_s)
    print(
        f"\nThe flows have the same bits. Medians of {runs}: plain {median(plain_s):.3f} s, "
        f"large {median(large_s):.3f} s: {median(large_s) / median(plain_s):.2f} times as long"
    )


def main() -> None:
    cases = {"etna": time_etna, "vents": time_vents, "large": time_large}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("case", nargs="?", choices=cases, default="etna")
    args = parse_timing_arguments(parser)
    if not ETNA.parent.is_dir():
        parser.error(f"there is no {ETNA.parent}; set SURFSIM_DATA")
    if args.case != "large" and not shutil.which(os.environ.get("SCIARA_REFERENCE", "")):
        parser.error("set SCIARA_REFERENCE to the reference's program")
    print(f"Lava, case {args.case}: {args.threads} threads")
    with tempfile.TemporaryDirectory() as folder:
        cases[args.case](Machine(args.surfsim.resolve(), args.threads, Path(folder)), args.runs)


if __name__ == "__main__":
    main()
