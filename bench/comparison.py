"""Runs surfsim and ViennaPS in turn, on the same number of threads, and compares their times.

VIENNAPS_PYTHONS lists, separated by colons, interpreters that each have a version of the viennaps
package (4.4.0 needs viennals 5.7.0). Each is timed once, and the fastest twice more. Keep the
machine idle: other work distorts the ratio.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Self

import numpy as np
import tifffile
from numpy.typing import NDArray
from rows import Claim, Command, Row

ROOT = Path(__file__).resolve().parent.parent
STOPWATCH = ROOT / "bench/stopwatch.py"
RUNS = 3
KERNEL_CACHE = "kernel-cache"

Heights = NDArray[np.float64]


@dataclass
class Timing:
    name: str
    simulate_s: float
    command_s: float
    peak_mib: float

    def show(self, note: str = "") -> Self:
        print(
            f"{self.name + note:<30} simulate {self.simulate_s:8.3f} s   "
            f"command {self.command_s:8.3f} s   peak {self.peak_mib:4.0f} MiB",
            flush=True,
        )
        return self


@dataclass
class Runs:
    cold: Timing
    warm: Sequence[Timing]
    peer: Sequence[Timing]

    def report(self, claim: Claim) -> Row:
        """Prints the medians, and records them for run_all.py."""
        ours, peer, cold = median_of(self.warm), median_of(self.peer), self.cold
        print(f"\nMedians of {len(self.warm)}:")
        peer.show()
        ours.show()
        print(f"{claim.case}: {peer.simulate_s / ours.simulate_s:.1f} times as fast", flush=True)
        whole = Command(
            *(run.command_s for run in (ours, cold, peer)),
            *(run.peak_mib for run in (ours, cold, peer)),
        )
        seconds = ours.simulate_s, peer.simulate_s
        row = Row(claim.case, claim.target, claim.work, peer.name, *seconds, whole)
        row.record()
        return row


def median_of(runs: Sequence[Timing]) -> Timing:
    return Timing(
        runs[0].name,
        median(run.simulate_s for run in runs),
        median(run.command_s for run in runs),
        median(run.peak_mib for run in runs),
    )


@dataclass
class Run(Timing):
    height_um: Heights


@dataclass
class Case:
    """One etch, as each program is told of it."""

    recipe: Path
    peer_script: str
    same_answer: Callable[[Heights, Heights, float], bool]  # ours, the peer's, the cell in µm
    peer_options: tuple[str, ...] = ()


@dataclass
class Machine:
    surfsim: Path
    threads: int
    folder: Path

    @property
    def results(self) -> Path:
        """Where each run of surfsim writes."""
        return self.folder / "surfsim"

    def empty_kernel_cache(self) -> None:
        shutil.rmtree(self.folder / KERNEL_CACHE, ignore_errors=True)

    def execute(self, *command: str | Path) -> tuple[float, float]:
        """Gives the command's wall time in seconds and its peak resident memory in MiB."""
        limits = ("OMP_NUM_THREADS", "POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT")
        environment = os.environ | dict.fromkeys(limits, str(self.threads))
        environment["POCL_CACHE_DIR"] = str(self.folder / KERNEL_CACHE)
        log = self.folder / "log"
        timed: list[str | Path] = [sys.executable, "-S", STOPWATCH, log, *command]
        ran = subprocess.run(timed, env=environment, stdout=subprocess.PIPE, check=False)
        if ran.returncode != 0:
            sys.exit(f"{command[0]} failed:\n{log.read_text(errors='replace')}")
        seconds, peak_mib = map(float, ran.stdout.split())
        return seconds, peak_mib


@dataclass
class Bench(Machine):
    pythons: list[str]
    cell_um: float

    def run_surfsim(self, case: Case) -> Run:
        out = self.results
        options = ("--device", "cpu", "--set", f"wafer.resolution={self.cell_um}")
        cost = self.execute(self.surfsim, "run", case.recipe, "--out", out, *options)
        summary = json.loads((out / "summary.json").read_bytes())
        height = tifffile.imread(out / "height.tif").astype(np.float64)
        return Run("surfsim", summary["seconds"]["simulate"], *cost, height)

    def run_peer(self, case: Case, python: str) -> Run:
        out = self.folder / "peer"
        options = ("--cell", str(self.cell_um), "--threads", str(self.threads))
        script = ROOT / "bench" / case.peer_script
        cost = self.execute(python, script, "--out", out, *options, *case.peer_options)
        report = json.loads((out / "peer.json").read_bytes())
        height = np.load(out / "height.npy")
        return Run(f"ViennaPS {report['version']}", report["seconds"], *cost, height)


def within(what: str, difference: float, allowance: float, unit: str) -> bool:
    agrees = abs(difference) <= allowance
    verdict = "ok" if agrees else "DIFFERENT"
    print(f"  {what}: {difference:.2f} {unit} (allowed {allowance:.2f}) {verdict}", flush=True)
    return agrees


def check_agreement(bench: Bench, case: Case, ours: Run) -> dict[str, Run]:
    """Runs each peer once, and exits unless its answer is ours."""
    runs = {}
    for python in bench.pythons:
        runs[python] = peer = bench.run_peer(case, python).show()
        shapes = ours.height_um.shape, peer.height_um.shape
        if shapes[0] != shapes[1]:
            sys.exit(f"The height maps have different shapes: {shapes[0]} and {shapes[1]}")
        if not case.same_answer(ours.height_um, peer.height_um, bench.cell_um):
            sys.exit("The answers differ, so the times cannot be compared.")
    return runs


def compare(bench: Bench, case: Case) -> Runs:
    bench.empty_kernel_cache()
    cold = bench.run_surfsim(case).show(", cold kernel cache")
    first_runs = check_agreement(bench, case, cold)
    fastest = min(bench.pythons, key=lambda python: first_runs[python].simulate_s)
    peer = [first_runs[fastest]]
    warm = [bench.run_surfsim(case).show()]
    for _ in range(RUNS - 1):
        peer.append(bench.run_peer(case, fastest).show())
        warm.append(bench.run_surfsim(case).show())
    return Runs(cold, warm, peer)


def parse_timing_arguments(parser: argparse.ArgumentParser) -> argparse.Namespace:
    """Adds --runs, --threads and --surfsim to a benchmark's own options, and reads them all."""
    parser.add_argument("--runs", type=int, default=RUNS, help="default: %(default)d")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--surfsim", type=Path, default=ROOT / "build/surfsim")
    args = parser.parse_args()
    if args.runs < 1:
        parser.error("--runs must be 1 or more")
    return args


@contextmanager
def bench_from_arguments(description: str, cell_um: float, pitch_um: float) -> Iterator[Bench]:
    """`cell_um` is the default cell. The case's edges lie on multiples of `pitch_um`."""
    parser = argparse.ArgumentParser(description=description, epilog=__doc__)
    parser.add_argument("--cell", type=float, default=cell_um, help="in µm (default: %(default)g)")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--surfsim", type=Path, default=ROOT / "build/surfsim")
    args = parser.parse_args()

    pythons = [path for path in os.environ.get("VIENNAPS_PYTHONS", "").split(os.pathsep) if path]
    if not pythons:
        parser.error("set VIENNAPS_PYTHONS to a Python interpreter that has the viennaps package")
    if not (args.cell > 0 and round(pitch_um / args.cell, 9).is_integer()):
        parser.error(f"--cell must divide {pitch_um:g} µm, so that edges lie on both grids")
    with tempfile.TemporaryDirectory() as folder:
        try:
            yield Bench(args.surfsim.resolve(), args.threads, Path(folder), pythons, args.cell)
        except FileNotFoundError as error:
            sys.exit(f"{error.filename} does not exist")
