"""Runs the surfsim command and reads its results, with the standard library alone."""

import array
import json
import math
import os
import struct
import subprocess
import tempfile
import unittest
import zlib
from collections import Counter
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
SURFSIM = Path(os.environ["SURFSIM"]).resolve()

PIT = """\
model: wafer
wafer:
  window: [0, 0, 80, 60]
  thickness: 50
  resolution: 1
steps:
  - mask:
      polygons: [[[10, 20], [50, 20], [50, 50], [10, 50]]]
      material: nitride
  - wet_etch:
      etchant: KOH
      time: 10 min
"""


def on_threads(count):
    """The environment that gives PoCL 3, PoCL 7 and Intel's runtime so many threads."""
    names = "POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT", "CL_CONFIG_CPU_TBB_NUM_WORKERS"
    return dict.fromkeys(names, str(count))


class HeightMap:
    """height.tif, placed by its own GeoTIFF tags."""

    def __init__(self, path):
        data = path.read_bytes()
        assert data[:4] == b"II*\0"
        (directory,) = struct.unpack_from("<I", data, 4)
        (count,) = struct.unpack_from("<H", data, directory)
        entries = [struct.unpack_from("<HHII", data, directory + 2 + 12 * i) for i in range(count)]
        tags = {tag: value for tag, _, _, value in entries}
        assert (tags[258], tags[259], tags[339]) == (32, 1, 3), "not plain float32"
        self.columns, self.rows = tags[256], tags[257]
        (self.cell,) = struct.unpack_from("<d", data, tags[33550])
        self.left, self.top = struct.unpack_from("<2d", data, tags[33922] + 24)
        self.values = array.array("f", data[tags[273] : tags[273] + tags[279]])
        assert len(self.values) == self.columns * self.rows

    def at(self, x, y):
        column, row = int((x - self.left) / self.cell), int((self.top - y) / self.cell)
        assert 0 <= column < self.columns and 0 <= row < self.rows
        return self.values[row * self.columns + column]

    def deepest(self):
        return -min(z for z in self.values if not math.isnan(z))


def read_picture(path):
    """The rows of an unfiltered RGB PNG."""
    data, at, packed = path.read_bytes(), 8, b""
    width, height = struct.unpack_from(">II", data, 16)
    while at < len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        packed += data[at + 8 : at + 8 + length] if kind == b"IDAT" else b""
        at += 12 + length
    raw, pitch = zlib.decompress(packed), 1 + 3 * width
    assert len(raw) == pitch * height and not any(raw[::pitch])
    return [raw[row * pitch + 1 : (row + 1) * pitch] for row in range(height)]


def count_colour(rows, colour):
    return sum(row.count(bytes(colour)) for row in rows)


def read_ply(path):
    """The vertices and the triangles."""
    header, body = path.read_bytes().split(b"end_header\n", 1)
    vertex_count = int(header.split(b"element vertex ")[1].split()[0])
    vertices = list(struct.iter_unpack("<3f", body[: 12 * vertex_count]))
    return vertices, [face[1:] for face in struct.iter_unpack("<B3I", body[12 * vertex_count :])]


def is_closed(triangles):
    edges = Counter((t[i], t[i - 1]) for t in triangles for i in range(3))
    return bool(edges) and all(n == 1 and edges[b, a] == 1 for (a, b), n in edges.items())


def volume(vertices, triangles):
    total = 0.0
    for triangle in triangles:
        a, b, c = (vertices[i] for i in triangle)
        total += sum(a[i] * (b[i - 2] * c[i - 1] - b[i - 1] * c[i - 2]) for i in range(3))
    return total / 6


class Results:
    def __init__(self, folder, stderr):
        self.folder, self.stderr = folder, stderr
        self.summary = json.loads((folder / "summary.json").read_text(encoding="utf-8"))
        self.height = HeightMap(folder / "height.tif")


class ToolCase(unittest.TestCase):
    """Each test has a folder of its own, in which the command runs."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.run_count = 0

    def write(self, text, name="pit.yaml"):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    def surfsim(self, *arguments, env=None):
        return subprocess.run(
            [SURFSIM, *map(str, arguments)],
            cwd=self.folder,
            env={**os.environ, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )

    def assert_refused(self, arguments, parts, env=None):
        done = self.surfsim(*arguments, env=env)
        self.assertEqual(done.returncode, 2, done.stderr)
        for part in parts:
            self.assertIn(part, done.stderr)
        self.assertFalse((self.folder / "out").exists(), "a step ran before the mistake was seen")

    def run_recipe(self, recipe, *overrides, cutaway="false"):
        """The cut-away takes longer than most etches here. None leaves it to the recipe."""
        overrides += (f"output.cutaway={cutaway}",) if cutaway else ()
        self.run_count += 1
        out = f"out/{self.run_count}"
        done = self.surfsim("run", recipe, "--out", out, *(f"--set={o}" for o in overrides))
        self.assertEqual(done.returncode, 0, done.stderr)
        return Results(self.folder / out, done.stderr)
