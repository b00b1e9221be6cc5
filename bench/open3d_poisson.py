"""Time surfsim reconstruct against Open3D's screened Poisson, with each one's error.

OPEN3D_PYTHON names an interpreter that has the open3d package. Both get the same points, with exact
normals, and the same cells. Errors are those of the vertices from the true surface, in cells.
"""

import argparse
import json
import os
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from comparison import ROOT, Machine, Runs, Timing, parse_timing_arguments
from limits.geometry import reconstruction_work
from numpy.typing import NDArray
from rows import Claim

Floats = NDArray[np.float64]
MOST_RMS_CELLS = 0.5
BOX = np.array([1, 0.8, 0.6])  # half of each side
TILT = np.array([[2, -1, 2], [2, 2, -1], [-1, 2, 2]]) / 3  # off the grid's axes


@dataclass
class Cloud:
    points: Floats
    normals: Floats
    distance: Callable[[Floats], Floats]  # to the true surface

    def write(self, path: Path) -> None:
        columns = "".join(f"property float {name}\n" for name in ("x", "y", "z", "nx", "ny", "nz"))
        header = f"ply\nformat binary_little_endian 1.0\nelement vertex {len(self.points)}\n"
        body = np.hstack([self.points, self.normals]).astype("<f4").tobytes()
        path.write_bytes(f"{header}{columns}end_header\n".encode() + body)


def lengths(vectors: Floats) -> Floats:
    return np.asarray(np.linalg.norm(vectors, axis=1))


def sphere(random: np.random.Generator, count: int, _: int) -> Cloud:
    normals = random.normal(size=(count, 3))
    normals /= lengths(normals)[:, None]
    return Cloud(normals.copy(), normals, lambda points: lengths(points) - 1)


def noisy(random: np.random.Generator, count: int, depth: int) -> Cloud:
    """A quarter of a cell of noise."""
    cloud = sphere(random, count, depth)
    cloud.points += random.normal(scale=0.25 * 2.5 / 2**depth, size=(count, 3))
    return cloud


def sparse(random: np.random.Generator, count: int, depth: int) -> Cloud:
    """A twentieth of the points."""
    return sphere(random, count // 20, depth)


def box(random: np.random.Generator, count: int, _: int) -> Cloud:
    def distance(points: Floats) -> Floats:
        beyond = abs(points @ TILT.T) - BOX
        return np.asarray(lengths(np.maximum(beyond, 0)) + np.minimum(beyond.max(axis=1), 0))

    axes = random.choice(3, count, p=(1 / BOX) / (1 / BOX).sum())
    normals = np.eye(3)[axes] * random.choice([-1, 1], (count, 1))
    points = np.where(normals == 0, random.uniform(-1, 1, (count, 3)), normals) * BOX
    return Cloud(points @ TILT, normals @ TILT, distance)


SHAPES = {shape.__name__: shape for shape in (sphere, noisy, sparse, box)}


@dataclass
class Bench(Machine):
    python: str
    depth: int
    cloud: Cloud

    def last_summary(self) -> Any:
        log = (self.folder / "log").read_text(encoding="utf-8")
        return json.loads(log[log.index("{") :])

    def run_surfsim(self) -> tuple[Timing, Floats]:
        mesh = self.folder / "mesh.ply"
        options = ("--out", str(mesh), "--depth", str(self.depth), "--device", "cpu")
        cost = self.execute(self.surfsim, "reconstruct", self.folder / "points.ply", *options)
        summary = self.last_summary()
        body = mesh.read_bytes().split(b"end_header\n", 1)[1]
        rows = np.frombuffer(body, "<f4", 4 * summary["vertices"]).reshape(-1, 4)
        return Timing("surfsim", summary["seconds"]["simulate"], *cost), rows[:, :3].astype(
            np.float64
        )

    def run_peer(self) -> tuple[Timing, Floats]:
        options = ("--depth", str(self.depth), "--threads", str(self.threads))
        script, points = ROOT / "bench/open3d_peer.py", self.folder / "points.ply"
        cost = self.execute(self.python, script, points, "--out", self.folder, *options)
        report = json.loads((self.folder / "peer.json").read_bytes())
        timing = Timing(f"Open3D {report['version']}", report["seconds"], *cost)
        return timing, np.load(self.folder / "vertices.npy")

    def check(self, timing: Timing, vertices: Floats, note: str = "") -> Timing:
        cell = 1.25 * np.ptp(self.cloud.points, axis=0).max() / 2**self.depth
        errors = self.cloud.distance(vertices) / cell
        rms = np.sqrt((errors**2).mean())
        timing.show(note)
        print(f"  {len(vertices)} vertices, error {rms:.4f} rms, {abs(errors).max():.3f} at worst")
        if not rms < MOST_RMS_CELLS:
            sys.exit("That is not the surface, so the times cannot be compared.")
        return timing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shape", choices=SHAPES, default="sphere")
    parser.add_argument("--points", type=int, default=500_000)
    parser.add_argument("--depth", type=int, default=8)
    args = parse_timing_arguments(parser)
    python = os.environ.get("OPEN3D_PYTHON")
    if not python:
        parser.error("set OPEN3D_PYTHON to a Python interpreter that has the open3d package")

    cloud = SHAPES[args.shape](np.random.default_rng(1), args.points, args.depth)
    print(f"{args.shape}: {len(cloud.points)} points, depth {args.depth}, {args.threads} threads")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(args.surfsim.resolve(), args.threads, Path(folder), python, args.depth, cloud)
        cloud.write(bench.folder / "points.ply")
        cold = bench.check(*bench.run_surfsim(), ", cold kernel cache")
        peer = [bench.check(*bench.run_peer())]
        warm = [bench.run_surfsim()[0].show()]
        for _ in range(args.runs - 1):
            peer.append(bench.run_peer()[0].show())
            warm.append(bench.run_surfsim()[0].show())
        work = reconstruction_work(bench.last_summary())
        Runs(cold, warm, peer).report(Claim("Reconstruction", 5, work))


if __name__ == "__main__":
    main()
