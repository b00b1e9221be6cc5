"""Time examples/cantilever.yaml against ViennaPS, after showing that both etch the same shape.

VIENNAPS_PYTHONS lists, separated by colons, interpreters that each have a version of the viennaps
package (4.4.0 needs viennals 5.7.0). Each is timed once, and the fastest twice more. Runs of the
two programs alternate, on the same number of threads. At 2.5 µm a peer run takes minutes. Keep the
machine idle: other work distorts the ratio.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import numpy as np
import tifffile
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
RUNS = 3

Heights = NDArray[np.float64]


@dataclass
class Run:
    name: str
    simulate_s: float
    command_s: float
    peak_mib: float
    height_um: Heights

    def show(self, note: str = "") -> "Run":
        print(
            f"{self.name + note:<30} simulate {self.simulate_s:8.3f} s   "
            f"command {self.command_s:8.3f} s   peak {self.peak_mib:4.0f} MiB",
            flush=True,
        )
        return self


@dataclass
class Bench:
    surfsim: Path
    cell_um: float
    threads: int
    folder: Path

    def execute(self, *command: str | Path) -> tuple[float, float]:
        """Gives the command's wall time in seconds and its peak resident memory in MiB."""
        limits = ("OMP_NUM_THREADS", "POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT")
        environment = os.environ | dict.fromkeys(limits, str(self.threads))
        environment["POCL_CACHE_DIR"] = str(self.folder / "kernel-cache")
        log = self.folder / "log"
        with log.open("w") as output:
            start = time.perf_counter()
            child = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            sys.exit(f"{command[0]} failed:\n{log.read_text(errors='replace')}")
        return seconds, usage.ru_maxrss / 1024

    def run_surfsim(self) -> Run:
        out = self.folder / "surfsim"
        recipe = ROOT / "examples/cantilever.yaml"
        options = ("--device", "cpu", "--set", f"wafer.resolution={self.cell_um}")
        cost = self.execute(self.surfsim, "run", recipe, "--out", out, *options)
        summary = json.loads((out / "summary.json").read_bytes())
        height = tifffile.imread(out / "height.tif").astype(np.float64)
        return Run("surfsim", summary["seconds"]["simulate"], *cost, height)

    def run_peer(self, python: str) -> Run:
        out = self.folder / "peer"
        options = ("--cell", str(self.cell_um), "--threads", str(self.threads))
        cost = self.execute(python, ROOT / "bench/viennaps_peer.py", "--out", out, *options)
        report = json.loads((out / "peer.json").read_bytes())
        height = np.load(out / "height.npy")
        return Run(f"ViennaPS {report['version']}", report["seconds"], *cost, height)


def within(what: str, difference: float, allowance: float, unit: str) -> bool:
    agrees = abs(difference) <= allowance
    verdict = "ok" if agrees else "DIFFERENT"
    print(f"  {what}: {difference:.2f} {unit} (allowed {allowance:.2f}) {verdict}", flush=True)
    return agrees


def floor_depth_um(height: Heights) -> float:
    """At the middle of the floor that lies beyond the beam."""
    rows, columns = height.shape
    return -float(height[rows // 3, columns // 2])


def freed_beam_um(height: Heights, cell_um: float) -> float:
    """How much of the beam's centre line, from y = 50 to 300 µm, has no silicon touching it."""
    rows, columns = height.shape
    return cell_um * int((height[rows // 2 : rows * 11 // 12, columns // 2] < -cell_um / 10).sum())


def same_answer(ours: Heights, peer: Heights, cell_um: float) -> bool:
    """Compares two height maps.

    The floor is a plain (100) plane, so it must agree closely. The rest is looser: the peer's {111}
    walls lie some µm too deep, and it undercuts the beam less, since it interpolates between four
    plane rates and is 12 to 30 % slow on the planes in between. At 10 µm it is too coarse to agree.
    """
    if ours.shape != peer.shape:
        sys.exit(f"The height maps have different shapes: {ours.shape} and {peer.shape}")
    depth = floor_depth_um(ours), floor_depth_um(peer)
    volume = [-height.sum() * cell_um**2 / 1e6 for height in (ours, peer)]
    freed = freed_beam_um(ours, cell_um), freed_beam_um(peer, cell_um)
    print(
        f"  surfsim and the peer: floor at {depth[0]:.2f} and {depth[1]:.2f} µm, "
        f"volume {volume[0]:.3f} and {volume[1]:.3f} million µm³, "
        f"beam freed over {freed[0]:g} and {freed[1]:g} of 250 µm"
    )
    gap = abs(ours - peer)
    beyond_beam = gap[: len(gap) * 5 // 12]
    verdicts = [
        within("floor difference", depth[0] - depth[1], cell_um / 2, "µm"),
        within("volume difference", 100 * (volume[0] / volume[1] - 1), 5, "%"),
        within("mean height difference, y > 350 µm", beyond_beam.mean(), 0.05 * depth[1], "µm"),
        within("mean height difference, whole window", gap.mean(), 0.1 * depth[1], "µm"),
    ]
    return all(verdicts)


def compare(bench: Bench, pythons: list[str]) -> None:
    cold = bench.run_surfsim().show(", cold kernel cache")
    first_runs = {}
    for python in pythons:
        first_runs[python] = run = bench.run_peer(python).show()
        if not same_answer(cold.height_um, run.height_um, bench.cell_um):
            sys.exit("The answers differ, so the times cannot be compared.")

    fastest = min(pythons, key=lambda python: first_runs[python].simulate_s)
    peer = [first_runs[fastest]]
    warm = [bench.run_surfsim().show()]
    for _ in range(RUNS - 1):
        peer.append(bench.run_peer(fastest).show())
        warm.append(bench.run_surfsim().show())

    peer_s = median(run.simulate_s for run in peer)
    our_s = median(run.simulate_s for run in warm)
    print(
        f"\nMedians of {RUNS}:\n"
        f"  simulate: {peer[0].name} {peer_s:.2f} s, surfsim {our_s:.3f} s: "
        f"{peer_s / our_s:.0f} times as fast\n"
        f"  whole command: {peer[0].name} {median(run.command_s for run in peer):.2f} s, "
        f"surfsim {median(run.command_s for run in warm):.2f} s "
        f"({cold.command_s:.2f} s once, with a cold kernel cache)\n"
        f"  peak memory: {peer[0].name} {median(run.peak_mib for run in peer):.0f} MiB, "
        f"surfsim {median(run.peak_mib for run in warm):.0f} MiB ({cold.peak_mib:.0f} MiB cold)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cell", type=float, default=2.5, help="in µm (default: 2.5)")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--surfsim", type=Path, default=ROOT / "build/surfsim")
    args = parser.parse_args()

    pythons = [path for path in os.environ.get("VIENNAPS_PYTHONS", "").split(os.pathsep) if path]
    if not pythons:
        parser.error("set VIENNAPS_PYTHONS to a Python interpreter that has the viennaps package")
    if not (args.cell > 0 and (50 / args.cell).is_integer()):
        parser.error("--cell must divide 50 µm, so that the mask's edges lie on both grids")
    print(f"Cantilever in KOH: cells of {args.cell:g} µm, {args.threads} threads", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        try:
            compare(Bench(args.surfsim.resolve(), args.cell, args.threads, Path(folder)), pythons)
        except FileNotFoundError as error:
            sys.exit(f"{error.filename} does not exist")


if __name__ == "__main__":
    main()
