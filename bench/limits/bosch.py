"""The least work of the Bosch case (cl/wafer/drie). The mask and the final carving are left out."""

import json
import subprocess
from pathlib import Path

from limits.model import Work

RAYS = 32  # of neutrals, from an element


def work(_results: Path, build: Path) -> Work:
    """`bench_dry_etch counts` etches the same hole, and sums over each cycle's first shape.

    A cycle also lists the shape half etched and casts neutrals on it, for which the first stands.
    """
    counts = json.loads(subprocess.check_output([build / "bench/bench_dry_etch", "counts"]))
    neutrals, ions = counts["neutrals"], counts["ions"]
    rays, steps, surface_steps = (
        2 * neutrals[key] + ions[key] for key in ("rays", "steps", "surface_steps")
    )
    elements, cells = 2 * counts["elements"], 2 * 512 * counts["bricks"]
    hits = counts["solved_hits"]
    # The strokes up to halfway are taken to sweep half as much as the whole ones.
    swept = 1.5 * counts["swept_voxels"]
    stored_hits = 2 * neutrals["rays"]
    return Work(
        counted=f"{rays:.2g} rays, {steps:.2g} steps",
        # Hits are written, and read in each sweep. A cell's voxel is read for listing and erosion
        # and written by that, and its word and rank are written. An element takes 68 bytes.
        bytes_moved=4 * (stored_hits + hits) + (3 * 2 + 4 + 2) * cells + 2 * 68 * elements,
        bytes_held=(4 * stored_hits + 8 * cells + 68 * elements) / (2 * counts["cycles"]),
        # A ray's direction: 35. A step, on each axis: its cell, the face, the overshoot, the time
        # (2) and the move; then the least time (2), the sides (4) and the sky. A plane: 4 numbers,
        # 3 offsets, 3 products and a sign. A hit in a sweep: a sum, and 12 for each element.
        # A swept voxel: 28. An element: 250 for its crossings, two Newton steps and its normal.
        float32=35 * rays
        + 25 * steps
        + 11 * surface_steps
        + (1 + 12 / RAYS) * hits
        + 28 * swept
        + 250 * elements,
        # A step: the box's corner on each axis, picked, masked and added. A plane's four bytes.
        int32=9 * steps + 4 * surface_steps + cells,
        # A ray's three inverses, and two roots if neutral; three roots a swept voxel.
        divide32=3 * rays + 2 * stored_hits + 3 * swept + 10 * elements,
        # A word for each step, an element for each ray's end, and a flux for each hit in a sweep.
        scattered=steps + stored_hits + hits,
    )
