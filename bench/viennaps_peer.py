"""Etch the case of examples/cantilever.yaml in ViennaPS; viennaps_wet_etch.py runs this.

It needs an interpreter that has the viennaps package. It writes peer.json and height.npy.
The scheme, the mask's thickness and the four rates are those of ViennaPS's own cantilever example.
"""

import argparse
import json
import math
import time
from pathlib import Path
from typing import Any

import numpy as np
import viennals as ls
import viennaps as ps
from numpy.typing import NDArray

# x0, y0, x1, y1
WINDOW_UM = (0, 0, 400, 600)
OPENING_UM = (50, 50, 350, 550)
BEAM_UM = (150, 0, 250, 300)
MASK_CELLS = 4
TIME_MIN = 120
# (100), (110), (111) and (311) in KOH 30 % at 70 °C: Sato et al. (1998).
RATES_UM_PER_MIN = (0.797, 1.455, 0.005, 1.436)

Array = NDArray[np.float64]


def grid(cell_um: float) -> tuple[list[float], list[Any], float]:
    x0, y0, x1, y1 = WINDOW_UM
    mirror = ls.BoundaryConditionEnum.REFLECTIVE_BOUNDARY
    sides = [mirror, mirror, ls.BoundaryConditionEnum.INFINITE_BOUNDARY]
    return [x0, x1, y0, y1, -cell_um, cell_um], sides, cell_um


def level_set(shape: Any, cell_um: float) -> Any:
    domain = ls.d3.Domain(*grid(cell_um))
    ls.d3.MakeGeometry(domain, shape).apply()
    return domain


def subtract(target: Any, tool: Any) -> Any:
    ls.d3.BooleanOperation(target, tool, ls.BooleanOperationEnum.RELATIVE_COMPLEMENT).apply()
    return target


def masked_wafer(cell_um: float) -> Any:
    top_um = MASK_CELLS * cell_um

    def below(z_um: float) -> Any:
        return level_set(ls.d3.Plane([0, 0, z_um], [0, 0, 1]), cell_um)

    def column(rectangle: tuple[int, int, int, int], margin_um: float) -> Any:
        x0, y0, x1, y1 = rectangle
        return level_set(ls.d3.Box([x0, y0, -margin_um], [x1, y1, top_um + margin_um]), cell_um)

    opening = subtract(column(OPENING_UM, 2 * cell_um), column(BEAM_UM, 4 * cell_um))
    mask = subtract(subtract(below(top_um), below(0)), opening)
    wafer = ps.d3.Domain(*grid(cell_um))
    wafer.insertNextLevelSetAsMaterial(mask, ps.Material.Mask)
    wafer.insertNextLevelSetAsMaterial(below(0), ps.Material.Si)
    return wafer


def etch(wafer: Any) -> float:
    """Gives the seconds that the process took, without building the wafer or meshing it."""
    # The layout's axes lie along <110>.
    half = math.sqrt(0.5)
    model = ps.d3.WetEtching(
        [half, half, 0], [-half, half, 0], *RATES_UM_PER_MIN, [(ps.Material.Si, -1.0)]
    )
    advection = ps.AdvectionParameters()
    advection.spatialScheme = ps.SpatialScheme.STENCIL_LOCAL_LAX_FRIEDRICHS_1ST_ORDER
    process = ps.d3.Process(wafer, model, TIME_MIN)
    process.setParameters(advection)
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


def height_map(triangles: Array, cell_um: float) -> Array:
    """The z of the highest silicon at the cells' centres, first row at y1, as in height.tif."""
    x0, y0, x1, y1 = WINDOW_UM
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cell", type=float, required=True, help="in µm")
    parser.add_argument("--threads", type=int, required=True)
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()

    ps.setNumThreads(args.threads)
    ps.Logger.setLogLevel(ps.LogLevel.ERROR)
    wafer = masked_wafer(args.cell)
    seconds = etch(wafer)
    args.out.mkdir(parents=True, exist_ok=True)
    np.save(args.out / "height.npy", height_map(surface_triangles(wafer), args.cell))
    report = {"version": ps.__version__, "seconds": seconds}
    (args.out / "peer.json").write_text(json.dumps(report), encoding="utf-8")


if __name__ == "__main__":
    main()
