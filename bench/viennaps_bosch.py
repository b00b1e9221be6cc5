"""Time ten Bosch cycles on a quarter of a hole against ViennaPS, after showing that both programs
etch the hole and a trench to the same depths.

bosch_cases.py has the cases, and comparison.py says how to name the peers.
"""

import json
import math
from functools import partial
from typing import Any

import bosch_cases as cases
import numpy as np
from comparison import Bench, Case, Heights, bench_from_arguments, check_agreement, compare, within
from limits.bosch import work
from rows import Claim

CIRCLE_CHORDS = 256
FLOOR_RADIUS_UM = 0.25
WAFER_UM = 10


def outline_um(opening: cases.Opening) -> list[list[float]]:
    half = cases.HALF_WIDTH_UM
    if opening.is_round:
        angles = (math.tau * n / CIRCLE_CHORDS for n in range(CIRCLE_CHORDS))
        return [[half * math.cos(angle), half * math.sin(angle)] for angle in angles]
    end = opening.window_um[3] + half
    return [[-half, -half], [half, -half], [half, end], [-half, end]]


def recipe(opening: cases.Opening) -> dict[str, Any]:
    mask = {"polygons": [outline_um(opening)], "material": "resist", "thickness": cases.MASK_UM}
    bosch = {
        "cycles": opening.cycles,
        "strip_film": True,
        "ion_exponent": cases.ION_EXPONENT,
        "phases": [
            {"passivate": {"time": f"{cases.PASSIVATE_S} s", **cases.PASSIVATE}},
            {"etch": {"time": f"{cases.ETCH_S} s", "rates": cases.ETCH}},
        ],
    }
    return {
        "model": "wafer",
        "wafer": {"window": opening.window_um, "thickness": WAFER_UM, "sides": "mirror"},
        "steps": [{"mask": {**mask, "drawn": "open"}}, {"bosch": bosch}],
    }


def floor_depth_um(opening: cases.Opening, height: Heights, cell_um: float) -> float:
    """The mean near the middle: the single deepest cell would pick out the rays' noise."""
    y_um, x_um = (np.indices(height.shape) + 0.5) * cell_um
    from_middle_um = np.hypot(x_um, y_um) if opening.is_round else x_um
    return -float(height[::-1][from_middle_um <= max(FLOOR_RADIUS_UM, cell_um)].mean())


def same_depth(opening: cases.Opening, ours: Heights, peer: Heights, cell_um: float) -> bool:
    """Walls are not compared: on these grids the peer's undercut is far from converged."""
    depth = [floor_depth_um(opening, height, cell_um) for height in (ours, peer)]
    print(f"  surfsim and the peer: floor at {depth[0]:.3f} and {depth[1]:.3f} µm")
    difference_percent = 100 * (depth[0] / depth[1] - 1)
    return within("depth difference", difference_percent, opening.allowance_percent, "%")


def prepare(bench: Bench, name: str) -> Case:
    opening = cases.OPENINGS[name]
    path = bench.folder / f"{name}.yaml"
    path.write_text(json.dumps(recipe(opening)), encoding="utf-8")
    print(
        f"Bosch {name}: {opening.cycles} cycles, cells of {bench.cell_um:g} µm, "
        f"{bench.threads} threads"
    )
    return Case(path, "viennaps_bosch_peer.py", partial(same_depth, opening), ("--opening", name))


def main() -> None:
    with bench_from_arguments(__doc__, cell_um=0.05, pitch_um=0.2) as bench:
        trench = prepare(bench, "trench")
        check_agreement(bench, trench, bench.run_surfsim(trench).show())
        print()
        runs = compare(bench, prepare(bench, "hole"))
        runs.report(Claim("Bosch", 50, work(bench.results, bench.surfsim.parent)))


if __name__ == "__main__":
    main()
