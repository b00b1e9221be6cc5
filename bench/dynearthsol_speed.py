"""Time tectonic models against DynEarthSol, on the same mesh and threads, once the answers agree.

DYNEARTHSOL names its 3D program, built with opt=3 and OpenMP. SURFSIM_DATA names the folder that
holds dynearthsol. Neither program's time includes set-up or output. Keep the machine idle: other
work distorts the ratio.
"""

import argparse
import json
import os
import re
import shutil
import sys
import tempfile
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from comparison import ROOT, Machine, Runs, Timing, parse_timing_arguments, within
from dynearthsol_shipped import Outcome, PeerFrame
from limits.tectonics import work
from rows import Claim

DATA = Path(os.environ.get("SURFSIM_DATA", ROOT.parent / "shared/data")).resolve() / "dynearthsol"
CASES: dict[str, tuple[str, dict[str, float]]] = {
    "fault-12k": ("fault_ep", {"resolution": 1000, "max_steps": 2000}),
    "fault-96k": ("fault_ep", {"resolution": 500, "max_steps": 200}),
    "rift-10k": (
        "rift_evp",
        {"xlength": 75e3, "ylength": 10e3, "resolution": 2500, "max_steps": 2000},
    ),
    "rift-96k": (
        "rift_evp",
        {"xlength": 75e3, "ylength": 12.5e3, "resolution": 1250, "max_steps": 200},
    ),
}


@dataclass
class Run(Timing):
    outcome: Outcome
    plastic_strain: float


def write_case(folder: Path, model: str, changes: dict[str, float]) -> Path:
    """On a regular mesh, with one frame at the end."""
    text = (DATA / model / f"{model}.cfg").read_text()
    if "meshing_elem_shape" not in text:
        text = text.replace("[mesh]", "[mesh]\nmeshing_elem_shape = 1")
    for key, value in (changes | {"output_step_interval": changes["max_steps"]}).items():
        text = re.sub(rf"(?m)^{key} =.*$", f"{key} = {value:g}", text)
    cfg = folder / f"{model}.cfg"
    cfg.write_text(text)
    return cfg


def run_surfsim(machine: Machine, cfg: Path) -> Run:
    out = machine.results
    cost = machine.execute(machine.surfsim, "run", cfg, "--out", out, "--device=cpu")
    summary = json.loads((out / "summary.json").read_bytes())
    stress_pa = [summary["mean_stress_pa"][part] for part in ("xx", "yy", "zz")]
    outcome = Outcome(summary["elements"], summary["steps"], summary["time_yr"], stress_pa)
    seconds = summary["seconds"]["simulate"]
    return Run("surfsim", seconds, *cost, outcome, summary["mean_plastic_strain"])


def run_peer(machine: Machine, cfg: Path) -> Run:
    program = Path(shutil.which(os.environ["DYNEARTHSOL"]) or "").resolve()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        cost = machine.execute(program, cfg)
        frame = PeerFrame(Path(f"{cfg.stem}.save.000001"))
    clock = re.search(r"Compute *: *(\d+):(\d+):([\d.]+)", (machine.folder / "log").read_text())
    if not clock:
        sys.exit("DynEarthSol did not print its time.")
    seconds = 3600 * int(clock[1]) + 60 * int(clock[2]) + float(clock[3])
    edges = frame.points[frame.corners[:, 1:]] - frame.points[frame.corners[:, :1]]
    plastic = frame.reals("plastic strain", len(frame.corners), 1)[:, 0]
    mean = float(np.average(plastic, weights=abs(np.linalg.det(edges))))
    return Run("DynEarthSol", seconds, *cost, frame.outcome(), mean)


def same_answer(ours: Run, peer: Run) -> bool:
    """Its top elements have no bulk stiffness in creep, which a rift's early stress shows."""
    a, b = ours.outcome, peer.outcome
    pairs = [
        ("elements", a.elements, b.elements, 0),
        ("model time", a.years, b.years, 0.1),
        ("mean pressure", sum(a.stress_pa), sum(b.stress_pa), 1),
        ("mean xx - zz", a.stress_pa[0] - a.stress_pa[2], b.stress_pa[0] - b.stress_pa[2], 6),
        ("mean plastic strain", ours.plastic_strain, peer.plastic_strain, 2),
    ]
    verdicts = [within(what, 100 * (x / y - 1), limit, "%") for what, x, y, limit in pairs]
    return all(verdicts)


def compare(machine: Machine, case: str, runs: int) -> str:
    """Gives the case's row of the table."""
    print(f"\n{case}")
    cfg = write_case(machine.folder, *CASES[case])
    machine.empty_kernel_cache()
    first = run_surfsim(machine, cfg).show(", cold kernel cache")
    peer = [run_peer(machine, cfg).show()]
    if not same_answer(first, peer[0]):
        sys.exit("The answers differ, so the times cannot be compared.")
    ours = [run_surfsim(machine, cfg).show()]
    for _ in range(runs - 1):
        peer.append(run_peer(machine, cfg).show())
        ours.append(run_surfsim(machine, cfg).show())
    name = f"Tectonics, {case.partition('-')[0]} of {first.outcome.elements:,}"
    claim = Claim(name, 5, work(machine.results, machine.surfsim.parent))
    row = Runs(first, ours, peer).report(claim)
    peer_s, our_s = row.peer_s, row.ours_s
    ns, ms = 1e9 / (first.outcome.elements * first.outcome.steps), 1e3 / first.outcome.years
    return (
        f"{case:<10} {peer_s * ns:12.0f} {our_s * ns:8.1f} {peer_s * ms:12.3f} {our_s * ms:8.4f} "
        f"{peer_s / our_s:7.1f}x"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--case", choices=CASES, action="append", help="default: all")
    args = parse_timing_arguments(parser)
    if not DATA.is_dir():
        parser.error(f"there is no {DATA}; set SURFSIM_DATA")
    if not shutil.which(os.environ.get("DYNEARTHSOL", "")):
        parser.error("set DYNEARTHSOL to the reference's 3D program")
    with tempfile.TemporaryDirectory() as folder:
        machine = Machine(args.surfsim.resolve(), args.threads, Path(folder))
        rows = [compare(machine, case, args.runs) for case in args.case or CASES]
    print(
        f"\nMedians of {args.runs}, on {args.threads} threads\n"
        f"{'':10} {'ns an element-step':>21} {'ms a model year':>21}\n"
        f"{'':10} {' DynEarthSol  surfsim ' * 2}   ratio",
        *rows,
        sep="\n",
    )


if __name__ == "__main__":
    main()
