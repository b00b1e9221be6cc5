"""Writes flank.asc.gz beside this file: a volcano's flank with two valleys, made by a formula."""

import gzip
import math
from pathlib import Path

COLUMNS, ROWS, CELL_M = 200, 120, 10


def valley_m(across_m: float, depth_m: float, width_m: float) -> float:
    return depth_m * math.exp(-((across_m / width_m) ** 2))


def height_m(x: float, y: float) -> float:
    cone = 520 * math.exp(-math.hypot(x + 600, y - 600) / 2200)
    bends = 35 * math.sin(x / 130)
    parting = 0.3 * max(x - 650, 0)
    main = valley_m(y - 620 - bends + parting / 2, 16, 80)
    branch = valley_m(y - 680 - bends - parting, 18 / (1 + math.exp((740 - x) / 50)), 70)
    hummocks = 1.2 * math.sin(x / 31 + 2 * math.sin(y / 53)) * math.sin(y / 27 + x / 90)
    return cone - max(main, branch) + hummocks


def grid_text() -> str:
    lines = [
        f"ncols {COLUMNS}",
        f"nrows {ROWS}",
        "xllcorner 0",
        "yllcorner 0",
        f"cellsize {CELL_M}",
    ]
    for row in range(ROWS):
        y = (ROWS - row - 0.5) * CELL_M
        lines.append(" ".join(f"{height_m((i + 0.5) * CELL_M, y):.1f}" for i in range(COLUMNS)))
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("flank.asc.gz").write_bytes(
        gzip.compress(grid_text().encode(), mtime=0)
    )
