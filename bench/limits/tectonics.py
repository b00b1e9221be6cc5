"""The least work of a tectonic run (cl/tectonics), from its elements, nodes and steps.

Returns to the yield surface, the loads on faces and erosion are left out, since a run does not
count them. Each node is counted once, though chunks keep copies.
"""

import json
from pathlib import Path

from limits.model import Work

CORNERS = 2.5  # twins have five nodes between them
SHAPE = 6 + 18 + 3  # edges, normals and size, which every pass needs
MEAN = 4  # of a nodal scalar
TURN = 21  # a tensor, by Jaumann's rule


def work(results: Path, _build: Path) -> Work:
    summary = json.loads((results / "summary.json").read_bytes())
    elements, nodes, steps = summary["elements"], summary["nodes"], summary["steps"]
    # Only a run with creep has this field. In the benchmark it also conducts heat.
    creeps = b'Name="viscosity"' in (results / "final.vtu").read_bytes()

    # Velocity's edges and gradient; rate and spin; strain; trial stress; the cone; the pressure.
    stress = SHAPE + MEAN + (6 + 27) + 20 + (TURN + 10) + (TURN + 13) + 20 + (8 + 4)
    # Pressure, weight and mass; three forces and the fourth; 16 sums.
    force = SHAPE + MEAN + 7 + (27 + 9) + 16
    shape = SHAPE + (6 + 11) + 8 + 3  # swelling; its sums and the size's; the test for failure
    # Temperature and density; J2, its logarithm and the exponential; Maxwell's stress; the choice.
    creep = (MEAN + 2) + (8 + 20 + 24) + 25 + 31
    heat = MEAN + 9 + 7 + 15 + 8  # slope, capacity, losses, their sums
    operations = stress + force + shape + creeps * (creep + heat)

    # Corners in each pass. Stress and strain are read and written, with cone and density; then
    # stress is read and its diagonal written. Creep and heat add size, dilation and production.
    element_bytes = 3 * 4 * CORNERS + (192 + 16) + (72 + 8) + creeps * (16 + 16 + 8)
    # In each pass a node's sums are read, it changes, elements read it and new sums are written.
    node_bytes = (16 + 16 + 64 + 8) + (16 + 8 + 32 + 32) + (32 + 128 + 16) + creeps * 40
    return Work(
        counted=f"{elements * steps:.2g} element-steps",
        bytes_moved=steps * (element_bytes * elements + node_bytes * nodes),
        bytes_held=(4 * CORNERS + 96 + 16 + creeps * 24) * elements + 144 * nodes,
        float64=steps * (operations * elements + 30 * nodes),
        divide64=steps * ((1 + 7 * creeps) * elements + (2 + creeps) * nodes),
        # Whole nodes, each counted as one word: five fields are read, and three sums changed.
        scattered=steps * CORNERS * (5 + 2 * 3) * elements,
    )
