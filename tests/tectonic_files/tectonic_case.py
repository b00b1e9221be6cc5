"""What the tests of tectonic files share: small meshes, and results as meshio reads them."""

import json
import os
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from harness import EXAMPLES, ToolCase

try:
    import meshio
    import numpy as np
except ImportError:
    print("meshio is not installed")
    sys.exit(77)

DATA = Path(os.environ.get("SURFSIM_DATA", EXAMPLES.parents[1] / "shared/data")).resolve()
YEAR = 365.2422 * 86400

# Crust on mantle, in km.
TWO_LAYERS = """\
SetFactory("OpenCASCADE");
Box(1) = {0, 0, -4, 12, 4, 4};
Box(2) = {0, 0, -10, 12, 4, 6};
BooleanFragments{Volume{1, 2}; Delete;}{}
Physical Volume("crust", 7) = {1};
Physical Volume("mantle", 9) = {2};
Physical Surface("a wall", 3) = {1};
Mesh.MeshSizeMin = 3;
Mesh.MeshSizeMax = 3;
Mesh 3;
"""


def volumes(points, corners):
    return np.linalg.det(points[corners[:, 1:]] - points[corners[:, :1]]) / 6


class Frame:
    """A .vtu file, with its fields as attributes."""

    def __init__(self, path):
        mesh = meshio.read(path)
        self.points, self.corners = mesh.points, mesh.cells_dict["tetra"]
        self.centres = self.points[self.corners].mean(axis=1)
        self.volumes = volumes(self.points, self.corners)
        vars(self).update(mesh.point_data)
        vars(self).update({name: blocks[0] for name, blocks in mesh.cell_data.items()})


class Run:
    def __init__(self, folder, stderr):
        self.folder, self.stderr = folder, stderr
        self.summary = json.loads((folder / "summary.json").read_text(encoding="utf-8"))
        self.final = Frame(folder / "final.vtu")


class TectonicCase(ToolCase):
    def run_model(self, file, *overrides, out=None, options=()):
        self.run_count += 1
        out = out or f"results/{self.run_count}"
        done = self.surfsim("run", file, "--out", out, *options, *(f"--set={o}" for o in overrides))
        self.assertEqual(done.returncode, 0, done.stderr)
        return Run(self.folder / out, done.stderr)

    def assert_bad(self, file, overrides, *parts):
        with self.subTest(overrides or parts):
            settings = [f"--set={o}" for o in overrides]
            self.assert_refused(["run", file, "--out", "out", *settings], parts)

    def execute(self, *command):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def gmsh(self, script):
        self.execute("gmsh", "-v", "2", "-parse_and_exit", self.write(script, "script.geo"))


def main(*programs):
    for program in programs:
        if not shutil.which(program):
            print(f"{program} is not installed")
            sys.exit(77)
    unittest.main()
