"""Etch a case of bosch_cases.py in ViennaPS; viennaps_bosch.py runs this.

It needs an interpreter that has the viennaps package. It writes peer.json and height.npy.
"""

import argparse
import time
from collections.abc import Sequence
from typing import Any

import bosch_cases as cases
import viennals as ls
import viennaps as ps
from viennaps_tools import Grid, start, timed_process, write_results

MATERIALS = {"film": ps.Material.Polymer, "silicon": ps.Material.Si, "resist": ps.Material.Mask}
# ViennaPS keeps a point at the film's rate until its time step ends, which in one call would waste
# most of the etch. Short calls round the moment when the floor clears avoid that.
FIRST_CALLS_S = [1.6] + 6 * [0.1]
# Ions are reflected between these angles, so never.
REFLECTION_DEG = (90, 91)


def masked_wafer(grid: Grid, opening: cases.Opening) -> Any:
    margin_um, half_um = 2 * grid.cell_um, cases.HALF_WIDTH_UM
    top_um = cases.MASK_UM + margin_um
    if opening.is_round:
        shape = ls.d3.Cylinder([0, 0, -margin_um], [0, 0, 1], top_um + margin_um, half_um)
    else:
        end_um = opening.window_um[3] + margin_um
        shape = ls.d3.Box([-half_um, -margin_um, -margin_um], [half_um, end_um, top_um])
    return grid.masked_wafer(cases.MASK_UM, grid.level_set(shape))


def passivation_model() -> Any:
    """Ions deposit nothing in this recipe, so the peer is spared tracing them."""
    model = ps.d3.MultiParticleProcess()
    model.addNeutralParticle(cases.PASSIVATE["sticking"])
    model.setRateFunction(lambda flux, _: cases.PASSIVATE["neutral"] * flux[0])
    return model


def etch_model() -> Any:
    rates = {MATERIALS[name]: rate for name, rate in cases.ETCH.items()}

    def velocity(flux: Sequence[float], material: Any) -> float:
        rate = rates[material]
        return -(rate["neutral"] * flux[0] + rate["ion"] * flux[1])

    model = ps.d3.MultiParticleProcess()
    model.addNeutralParticle({material: rate["sticking"] for material, rate in rates.items()})
    model.addIonParticle(cases.ION_EXPONENT, *REFLECTION_DEG)
    model.setRateFunction(velocity)
    return model


def etch(wafer: Any, opening: cases.Opening) -> float:
    """Gives the seconds that the cycles took, without building the wafer or meshing it."""
    rays = ps.RayTracingParameters()
    rays.raysPerPoint = opening.peer_rays
    passivation, plasma = passivation_model(), etch_model()
    begin = time.perf_counter()
    for _ in range(opening.cycles):
        wafer.duplicateTopLevelSet(MATERIALS["film"])
        timed_process(wafer, passivation, cases.PASSIVATE_S, rays)
        for seconds in [*FIRST_CALLS_S, cases.ETCH_S - sum(FIRST_CALLS_S)]:
            timed_process(wafer, plasma, seconds, rays)
        wafer.removeTopLevelSet()
        wafer.removeStrayPoints()
    return time.perf_counter() - begin


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--opening", choices=cases.OPENINGS, required=True)
    args = start(parser)
    opening = cases.OPENINGS[args.opening]
    grid = Grid(opening.window_um, args.cell)
    wafer = masked_wafer(grid, opening)
    write_results(args.out, wafer, grid, etch(wafer, opening))


if __name__ == "__main__":
    main()
