"""surfsim reconstruct, from a simulated pit to files as scanners write them."""

import json
import math
import os
import random
import re
import struct
import subprocess
import unittest

from harness import PIT, ToolCase, is_closed, on_threads, read_ply, volume


def lines_of(rows):
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


def ball(count):
    """Points of the unit sphere, which are their own normals."""
    heights = [1 - (2 * i + 1) / count for i in range(count)]
    return [
        (
            math.sqrt(1 - z * z) * math.cos(2.39996 * i),
            math.sqrt(1 - z * z) * math.sin(2.39996 * i),
            z,
        )
        for i, z in enumerate(heights)
    ]


def area_of(a, b, c):
    u, v = ([q - p for p, q in zip(a, other, strict=True)] for other in (b, c))
    return math.hypot(*(u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2] for i in range(3))) / 2


def sample_by_area(vertices, triangles, count):
    chance = random.Random(1)
    facets = [[vertices[i] for i in triangle] for triangle in triangles]
    for facet in chance.choices(facets, [area_of(*facet) for facet in facets], k=count):
        low, high = sorted((chance.random(), chance.random()))
        yield [low * a + (high - low) * b + (1 - high) * c for a, b, c in zip(*facet, strict=True)]


def read_result(path):
    """The vertices, each with its distance last, and the triangles."""
    header, body = path.read_bytes().split(b"end_header\n", 1)
    assert b"property float distance" in header
    row = struct.Struct("<3df" if b"double x" in header else "<4f")
    end = row.size * int(re.search(rb"element vertex (\d+)", header)[1])
    faces = struct.iter_unpack("<B3I", body[end:])
    return list(row.iter_unpack(body[:end])), [face[1:] for face in faces]


class Reconstruct(ToolCase):
    def summary_of(self, *arguments, env=None):
        done = self.surfsim(*arguments, env=env)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout) | {"stderr": done.stderr}

    def test_a_simulated_pit_comes_back_within_half_a_cell(self):
        run = self.run_recipe(self.write(PIT))
        silicon, height = run.folder / "silicon.ply", run.height
        all_round = sample_by_area(*read_ply(silicon), 30000)
        # The height map holds the middles of the cells, so its walls stand half a cell in.
        places = [(x + 0.5, y + 0.5) for y in range(60) for x in range(80)]
        from_above = [(x, y, height.at(x, y)) for x, y in places]
        for shape, points, options in (
            ("closed", all_round, []),
            ("scan", from_above, ["--floor=-50"]),
        ):
            self.write(lines_of(points), "pit.xyz")
            made = self.summary_of("reconstruct", "pit.xyz", "--out", "pit.ply", *options)
            self.assertEqual((made["shape"], made["normals"]), (shape, "estimated"))
            self.assertTrue(is_closed(read_result(self.folder / "pit.ply")[1]))
            apart = self.summary_of(
                "compare", "pit.ply", silicon, "--samples=20000", "--tolerance=0.1"
            )
            self.assertLess(apart["rms"], 0.5 * height.cell)

    def test_same_bits_on_any_threads_and_in_both_forms(self):
        self.write(lines_of(p + p for p in ball(3000) if p[2] > -0.3), "dome.xyz")
        meshes = set()
        for form, threads in (("cpu", 1), ("cpu", 5), ("gpu", 3)):
            options = ("--depth=6", "--shape=scan", "--device=cpu")
            env = on_threads(threads) | {"SURFSIM_KERNELS": form}
            self.summary_of("reconstruct", "dome.xyz", "--out=dome.ply", *options, env=env)
            meshes.add((self.folder / "dome.ply").read_bytes())
        self.assertEqual(len(meshes), 1)

    def test_a_ply_of_map_coordinates_with_gaps(self):
        rows = [(x + 5e5, y + 42e5, z, x, y, z) for x, y, z in ball(2000)]
        rows[5] = ("nan", 0, 0, 0, 0, 1)
        rows[9] = (*rows[9][:3], 0, 0, 0)
        columns = "".join(f"property double {name}\n" for name in ("x", "y", "z", "nx", "ny", "nz"))
        header = f"ply\nformat ascii 1.0\nelement vertex 2000\n{columns}end_header\n"
        made = self.summary_of(
            "reconstruct", self.write(header + lines_of(rows), "map.ply"), "--out=a.ply"
        )
        self.assertEqual((made["points"], made["dropped"], made["normals"]), (1998, 2, "given"))
        vertices, triangles = read_result(self.folder / "a.ply")
        shifted = [(x - 5e5, y - 42e5, z) for x, y, z, _ in vertices]
        self.assertAlmostEqual(volume(shifted, triangles), 4 * math.pi / 3, delta=0.03)
        self.assertTrue(all(0 <= vertex[3] < 0.12 for vertex in vertices))

    def test_options_reach_the_library(self):
        self.write(lines_of(p + p for p in ball(2000)), "ball.xyz")
        options = ("--sensor=0,0,0", "--neighbours=8", "--depth=4", "--max-triangles=100")
        made = self.summary_of("reconstruct", "ball.xyz", "--out=ball.STL", *options)
        self.assertEqual((made["normals"], made["depth"]), ("estimated", 4))
        self.assertIn("point inwards", made["stderr"])
        self.assertLessEqual(made["triangles"], 100)
        self.assertEqual((self.folder / "ball.STL").stat().st_size, 84 + 50 * made["triangles"])

    def test_mistakes_are_named(self):
        self.write(lines_of((i, 2 * i, 0) for i in range(9)), "line.xyz")
        self.write("1 2 3\n" * 9, "same.ply.xyz")
        self.write("", "empty.xyz")
        self.write("kept", "scan.ply")
        for arguments, part in (
            ("", "give the points"),
            ("line.xyz", "--out MESH"),
            ("line.xyz --out", "needs a value"),
            ("line.xyz --out=out.obj", ".ply or .stl"),
            ("scan.ply --out=./scan.ply", "would overwrite"),
            ("absent.xyz --out=out.ply", "absent.xyz"),
            ("empty.xyz --out=out.ply", "empty.xyz"),
            ("line.xyz --out=out.ply", "on one line"),
            ("same.ply.xyz --out=out.ply", "every point is at"),
            ("line.xyz --out=out.ply --depth=7.5", "from 4 to 12"),
            ("line.xyz --out=out.ply --sensor=1,2", "such as 0,0,1.5"),
            ("line.xyz --out=out.ply --sensor=1,2,3 --orient=up", "give one"),
            ("line.xyz --out=out.ply --shape=open", "closed, scan or auto"),
            ("line.xyz --out=out.ply --floor=nan", "needs a number"),
        ):
            with self.subTest(arguments):
                self.assert_refused(["reconstruct", *arguments.split()], [part])
        self.assertFalse((self.folder / "out.ply").exists())

    def test_the_example_finds_the_pits_volume(self):
        output = subprocess.check_output([os.environ["SCAN_TO_SOLID"]], encoding="utf-8")
        found, exact = map(float, re.findall(r"\d+", output))
        self.assertAlmostEqual(found / exact, 1, delta=0.002)


if __name__ == "__main__":
    unittest.main()
