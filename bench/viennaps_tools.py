"""What the scripts that run inside ViennaPS's interpreter share: geometry, timing and results."""

import argparse
import json
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import viennals as ls
import viennaps as ps
from numpy.typing import NDArray

Array = NDArray[np.float64]


@dataclass
class Grid:
    """Mirror sides round a window of x0, y0, x1, y1."""

    window_um: tuple[float, float, float, float]
    cell_um: float

    def setup(self) -> tuple[list[float], list[Any], float]:
        x0, y0, x1, y1 = self.window_um
        mirror = ls.BoundaryConditionEnum.REFLECTIVE_BOUNDARY
        sides = [mirror, mirror, ls.BoundaryConditionEnum.INFINITE_BOUNDARY]
        return [x0, x1, y0, y1, -self.cell_um, self.cell_um], sides, self.cell_um

    def level_set(self, shape: Any) -> Any:
        domain = ls.d3.Domain(*self.setup())
        ls.d3.MakeGeometry(domain, shape).apply()
        return domain

    def below(self, z_um: float) -> Any:
        return self.level_set(ls.d3.Plane([0, 0, z_um], [0, 0, 1]))

    def masked_wafer(self, mask_um: float, opening: Any) -> Any:
        mask = subtract(subtract(self.below(mask_um), self.below(0)), opening)
        wafer = ps.d3.Domain(*self.setup())
        wafer.insertNextLevelSetAsMaterial(mask, ps.Material.Mask)
        wafer.insertNextLevelSetAsMaterial(self.below(0), ps.Material.Si)
        return wafer


def subtract(target: Any, tool: Any) -> Any:
    ls.d3.BooleanOperation(target, tool, ls.BooleanOperationEnum.RELATIVE_COMPLEMENT).apply()
    return target


def timed_process(wafer: Any, model: Any, duration: float, parameters: Any) -> float:
    """Gives the seconds that the process took."""
    process = ps.d3.Process(wafer, model, duration)
    process.setParameters(parameters)
    start = time.perf_counter()
    process.apply()
    return time.perf_counter() - start


def surface_triangles(wafer: Any) -> Array:
    """The corners of the outside of silicon and mask together, as [triangle, corner, axis]."""
    mesh = ls.Mesh()
    ls.d3.ToSurfaceMesh(wafer.getLevelSets()[-1], mesh).apply()
    corners: Array = np.array(mesh.getNodes())[np.array(mesh.getTriangles())]
    return corners


def cross(a: Array, b: Array) -> Array:
    return a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]


def height_map(triangles: Array, grid: Grid) -> Array:
    """The z of the highest silicon at the cells' centres, first row at y1, as in height.tif."""
    (x0, y0, x1, y1), cell_um = grid.window_um, grid.cell_um
    # A level set's triangle lies within one cell, so it can cover only that cell's centre.
    cells = np.floor((triangles.mean(axis=1)[:, :2] - (x0, y0)) / cell_um)
    centres = (cells + 0.5) * cell_um + (x0, y0)
    a, b, c = (triangles[:, corner, :2] - centres for corner in range(3))
    weights = np.stack([cross(b, c), cross(c, a), cross(a, b)], axis=1)
    area = weights.sum(axis=1)
    covers = (abs(area) > 1e-9) & (weights * np.sign(area)[:, None] >= -1e-9).all(axis=1)
    z = (weights * triangles[:, :, 2]).sum(axis=1)[covers] / area[covers]
    faces_up = area[covers] > 0
    columns, rows = cells[covers].astype(int).T

    height = np.full((round((y1 - y0) / cell_um), round((x1 - x0) / cell_um)), -np.inf)
    silicon = faces_up & (z < cell_um)
    np.maximum.at(height, (rows[silicon], columns[silicon]), z[silicon])
    # Silicon that still touches the mask has no upper face, though it may have a lower one.
    overhang = ~faces_up & (z < -cell_um) & (z > height[rows, columns])
    height[rows[overhang], columns[overhang]] = 0
    height[np.isinf(height) | (height > 0)] = 0
    return height[::-1]


def start(parser: argparse.ArgumentParser) -> argparse.Namespace:
    parser.add_argument("--cell", type=float, required=True, help="in µm")
    parser.add_argument("--threads", type=int, required=True)
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    ps.setNumThreads(args.threads)
    ps.Logger.setLogLevel(ps.LogLevel.ERROR)
    return args


def write_results(folder: Path, wafer: Any, grid: Grid, seconds: float) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    np.save(folder / "height.npy", height_map(surface_triangles(wafer), grid))
    report = {"version": ps.__version__, "seconds": seconds}
    (folder / "peer.json").write_text(json.dumps(report), encoding="utf-8")
