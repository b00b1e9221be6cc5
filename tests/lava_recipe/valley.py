"""A small valley that falls to the east, and lava recipes on it."""

import json
import shlex
import shutil
import subprocess

from geotiff import read_grid
from harness import ToolCase

COLUMNS, ROWS, CELL = 60, 21, 10
WEST, SOUTH = 500000, 4170000
RATE = {"constant": 1, "duration": "4 h"}
VOLUME = 14400


def place(column, row):
    """The centre of a cell; row 0 is north."""
    return [WEST + (column + 0.5) * CELL, SOUTH + (ROWS - row - 0.5) * CELL]


def height(column, row):
    return -20 - 1.5 * column + 0.25 * (row - 10) ** 2


def grid_text(value=height, cell=f"cellsize {CELL}", corner=(WEST, SOUTH)):
    header = (
        f"ncols {COLUMNS}\nnrows {ROWS}\nxllcorner {corner[0]}\nyllcorner {corner[1]}\n{cell}\n"
    )
    rows = (" ".join(str(value(column, row)) for column in range(COLUMNS)) for row in range(ROWS))
    return header + "\n".join(rows) + "\n"


def layer(*features, system="urn:ogc:def:crs:EPSG::32633"):
    """As QGIS saves one. A feature is its type, coordinates and properties."""
    items = [
        {"type": "Feature", "properties": keys, "geometry": {"type": kind, "coordinates": points}}
        for kind, points, keys in features
    ]
    crs = {"type": "name", "properties": {"name": system}}
    return json.dumps({"type": "FeatureCollection", "name": "a", "crs": crs, "features": items})


class Flow:
    def __init__(self, folder, stderr):
        self.folder, self.stderr = folder, stderr
        self.summary = json.loads((folder / "summary.json").read_text(encoding="utf-8"))
        self.volume, self.warnings = self.summary["volume"], self.summary["warnings"]

    def grid(self, name="thickness.tif"):
        return read_grid(self.folder / name)

    def cells(self, columns=COLUMNS):
        """The thickness at each covered (column, row)."""
        return {(i % columns, i // columns): h for i, h in enumerate(self.grid()) if h > 0}

    def front(self):
        return max(self.cells())[0]


class ValleyCase(ToolCase):
    def setUp(self):
        super().setUp()
        self.write(grid_text(), "valley.asc")

    def recipe(self, **keys):
        usual = {"terrain": "valley.asc", "vents": [{"at": place(5, 10), "rate": RATE}]}
        return self.write(json.dumps({"model": "lava", **usual, **keys}, indent=1), "flow.yaml")

    def run_file(self, path, *overrides):
        self.run_count += 1
        out = f"out/{self.run_count}"
        done = self.surfsim("run", path, "--out", out, *(f"--set={o}" for o in overrides))
        self.assertEqual(done.returncode, 0, done.stderr)
        return Flow(self.folder / out, done.stderr)

    def flow(self, **keys):
        return self.run_file(self.recipe(**keys))

    def gdal(self, command):
        words = shlex.split(command)
        if not shutil.which(words[0]):
            self.skipTest("GDAL's programs are not installed")
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout
