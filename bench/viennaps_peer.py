"""Etch the case of examples/cantilever.yaml in ViennaPS; viennaps_wet_etch.py runs this.

It needs an interpreter that has the viennaps package. It writes peer.json and height.npy.
The scheme, the mask's thickness and the four rates are those of ViennaPS's own cantilever example.
"""

import argparse
import math
from typing import Any

import viennals as ls
import viennaps as ps
from viennaps_tools import Grid, start, subtract, timed_process, write_results

# x0, y0, x1, y1
WINDOW_UM = (0, 0, 400, 600)
OPENING_UM = (50, 50, 350, 550)
BEAM_UM = (150, 0, 250, 300)
MASK_CELLS = 4
TIME_MIN = 120
# (100), (110), (111) and (311) in KOH 30 % at 70 °C: Sato et al. (1998).
RATES_UM_PER_MIN = (0.797, 1.455, 0.005, 1.436)


def masked_wafer(grid: Grid) -> Any:
    top_um = MASK_CELLS * grid.cell_um

    def column(rectangle: tuple[int, int, int, int], margin_cells: int) -> Any:
        x0, y0, x1, y1 = rectangle
        margin_um = margin_cells * grid.cell_um
        return grid.level_set(ls.d3.Box([x0, y0, -margin_um], [x1, y1, top_um + margin_um]))

    return grid.masked_wafer(top_um, subtract(column(OPENING_UM, 2), column(BEAM_UM, 4)))


def etch(wafer: Any) -> float:
    """Gives the seconds that the process took, without building the wafer or meshing it."""
    # The layout's axes lie along <110>.
    half = math.sqrt(0.5)
    model = ps.d3.WetEtching(
        [half, half, 0], [-half, half, 0], *RATES_UM_PER_MIN, [(ps.Material.Si, -1.0)]
    )
    advection = ps.AdvectionParameters()
    advection.spatialScheme = ps.SpatialScheme.STENCIL_LOCAL_LAX_FRIEDRICHS_1ST_ORDER
    return timed_process(wafer, model, TIME_MIN, advection)


def main() -> None:
    args = start(argparse.ArgumentParser(description=__doc__))
    grid = Grid(WINDOW_UM, args.cell)
    wafer = masked_wafer(grid)
    write_results(args.out, wafer, grid, etch(wafer))


if __name__ == "__main__":
    main()
