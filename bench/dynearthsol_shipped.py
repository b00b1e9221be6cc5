"""Run DynEarthSol's seven 3D models for 2,000 steps, and set the mean stress beside its own.

DYNEARTHSOL names its 3D program, and DYNEARTHSOL_MODELS a folder that holds the .cfg files at any
depth, such as a copy of its repository. A step's length follows the mesh, so each model runs three
ways here: as it is, on our grid up to the reference's time, and on the reference's first mesh.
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
from comparison import ROOT, Machine
from numpy.typing import NDArray

MODELS = (
    "oedometer-2d",
    "3d-evp-regular",
    "test-3d-equ-tiny",
    "test-3d",
    "test-3d-remesh",
    "oblique-rift-3d",
    "conjugate-faults-3d",
)
STEPS = 2000
YEAR_S = 365.2422 * 86400
HEADER_BYTES = 4096
# The reference scales its masses as if walls of type 6 stood still.
AS_THE_REFERENCE = {"oblique-rift-3d": ["control.characteristic_speed=1e-12"]}


@dataclass
class Outcome:
    elements: int
    steps: int
    years: float
    stress_pa: list[float]  # xx, yy, zz

    def show(self, name: str) -> None:
        xx, _, zz = self.stress_pa
        print(
            f"  {name:<24} {self.elements:8} {self.steps:6} {self.years:10.4g} "
            f"{sum(self.stress_pa) / 3e6:12.3f} {(xx - zz) / 1e6:12.3f}",
            flush=True,
        )


class PeerFrame:
    """A header of names and offsets, then the arrays."""

    def __init__(self, path: Path) -> None:
        self.data = path.read_bytes()
        entries = re.findall(rb"^(.+)\t(\d+)$", self.data[:HEADER_BYTES], re.MULTILINE)
        self.offsets = {name.decode(): int(offset) for name, offset in entries}
        self.points = self.reals("coordinate", int(self.integers("nnode", 1, 1)[0, 0]), 3)
        self.corners = self.integers("connectivity", int(self.integers("nelem", 1, 1)[0, 0]), 4)

    def reals(self, name: str, rows: int, columns: int) -> NDArray[np.float64]:
        values = np.frombuffer(self.data, np.float64, rows * columns, self.offsets[name])
        return values.reshape(rows, columns)

    def integers(self, name: str, rows: int, columns: int) -> NDArray[np.int32]:
        values = np.frombuffer(self.data, np.int32, rows * columns, self.offsets[name])
        return values.reshape(rows, columns)

    def outcome(self) -> Outcome:
        edges = self.points[self.corners[:, 1:]] - self.points[self.corners[:, :1]]
        stress = self.reals("stress", len(self.corners), 6)[:, :3]
        return Outcome(
            len(self.corners),
            int(self.integers("steps", 1, 1)[0, 0]),
            float(self.reals("time_sec", 1, 1)[0, 0]) / YEAR_S,
            list(np.average(stress, axis=0, weights=abs(np.linalg.det(edges)))),
        )

    def write_mesh(self, stem: Path) -> None:
        for suffix, rows in ((".node", self.points), (".ele", self.corners)):
            numbered = np.column_stack([np.arange(len(rows)), rows])
            header = f"{len(rows)} {rows.shape[1]}"
            np.savetxt(stem.with_suffix(suffix), numbered, "%.17g", header=header, comments="")


def shortened(model: Path) -> str:
    """The file, ending after STEPS steps with one frame."""
    settings = {
        "modelname": "model",
        "max_steps": STEPS,
        "max_time_in_yr": 1e30,
        "output_step_interval": STEPS,
        "output_time_interval_in_yr": 1e30,
        "is_outputting_averaged_fields": "no",
    }
    rest = re.sub(rf"(?m)^\s*({'|'.join(settings)})\s*=.*$", "", model.read_text())
    return "".join(f"sim.{key} = {value}\n" for key, value in settings.items()) + rest


def run_peer(machine: Machine, cfg: Path) -> tuple[PeerFrame, PeerFrame]:
    """Gives its first and its last frame, from an earlier run if they are there."""
    first, last = (cfg.with_name(f"model.save.{frame:06}") for frame in (0, 1))
    if not last.exists():
        program = Path(shutil.which(os.environ["DYNEARTHSOL"]) or "").resolve()
        with chdir(cfg.parent):
            machine.execute(program, cfg.name)
    return PeerFrame(first), PeerFrame(last)


def run_surfsim(machine: Machine, cfg: Path, *overrides: str) -> Outcome:
    out = machine.folder / "surfsim"
    machine.execute(machine.surfsim, "run", cfg, "--out", out, *(f"--set={o}" for o in overrides))
    summary = json.loads((out / "summary.json").read_bytes())
    stress_pa = [summary["mean_stress_pa"][part] for part in ("xx", "yy", "zz")]
    return Outcome(summary["elements"], summary["steps"], summary["time_yr"], stress_pa)


def compare(machine: Machine, model: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    cfg = folder / "model.cfg"
    cfg.write_text(shortened(model))
    first, last = run_peer(machine, cfg)
    peer = last.outcome()
    print(model.stem)
    peer.show("DynEarthSol")
    run_surfsim(machine, cfg).show("surfsim")
    alike = AS_THE_REFERENCE.get(model.stem, [])
    same_time = ("sim.max_steps=", f"sim.max_time_in_yr={peer.years * (1 - 1e-9)}")
    run_surfsim(machine, cfg, *alike, *same_time).show("surfsim, to its time")
    first.write_mesh(folder / "first")
    run_surfsim(machine, cfg, *alike, "mesh.mesh_filename=first.node").show("surfsim, on its mesh")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("models", nargs="*", metavar="MODEL", default=MODELS, help="default: all")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the reference's results")
    parser.add_argument("--threads", type=int, default=1, help="default: 1")
    parser.add_argument("--surfsim", type=Path, default=ROOT / "build/surfsim")
    args = parser.parse_args()
    if not shutil.which(os.environ.get("DYNEARTHSOL", "")):
        parser.error("set DYNEARTHSOL to the reference's 3D program")
    if "DYNEARTHSOL_MODELS" not in os.environ:
        parser.error("set DYNEARTHSOL_MODELS to the folder that holds its .cfg files")
    shipped = Path(os.environ["DYNEARTHSOL_MODELS"])
    print(f"{'':26} elements  steps      years   tr/3 (MPa)  xx-zz (MPa)")
    with tempfile.TemporaryDirectory() as scratch:
        machine = Machine(args.surfsim.resolve(), args.threads, Path(scratch))
        for name in args.models:
            model = next(shipped.rglob(f"{name}.cfg"), None)
            if not model:
                sys.exit(f"There is no {name}.cfg under {shipped}")
            compare(machine, model, (args.keep or machine.folder).resolve() / name)


if __name__ == "__main__":
    main()
