"""surfsim compare: its JSON, its maps and its refusals."""

import json
import math
import struct
import unittest

from harness import ToolCase, on_threads, read_picture

QUADS = [(1, 3, 4, 2), (5, 6, 8, 7), (1, 2, 6, 5), (3, 7, 8, 4), (1, 5, 7, 3), (2, 4, 8, 6)]


def box(x, y, z):
    """An OBJ file of a box about the origin."""
    signs = [(i, j, k) for k in (-1, 1) for j in (-1, 1) for i in (-1, 1)]
    lines = [f"v {i * x / 2} {j * y / 2} {k * z / 2}" for i, j, k in signs]
    return "\n".join(lines + ["f " + " ".join(map(str, quad)) for quad in QUADS])


def count_hues(rows):
    """How many pixels are clearly red, and how many clearly blue."""
    excess = [red - blue for row in rows for red, blue in zip(row[::3], row[2::3], strict=True)]
    return sum(e > 50 for e in excess), sum(e < -50 for e in excess)


class Compare(ToolCase):
    def setUp(self):
        super().setUp()
        self.write(box(1, 1, 1), "inner.obj")
        self.write(box(1.2, 1.2, 1.2), "outer.obj")

    def compare(self, *arguments, env=None):
        done = self.surfsim("compare", "--samples=20000", *arguments, env=env)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def test_two_surfaces_are_measured_both_ways(self):
        result = self.compare("inner.obj", "outer.obj")
        there, back = result["first_to_second"], result["second_to_first"]
        self.assertAlmostEqual(there["signed_mean"], -0.1, 6)
        self.assertAlmostEqual(result["hausdorff"], 0.1 * math.sqrt(3), 6)
        self.assertAlmostEqual(result["mean"], (0.1 + 1.44 * back["mean"]) / 2.44, 6)
        self.assertAlmostEqual(result["rms"] ** 2, (0.01 + 1.44 * back["rms"] ** 2) / 2.44, 6)
        one_way = self.compare("inner.obj", "outer.obj", "--one-way")
        self.assertAlmostEqual(one_way["hausdorff"], 0.1, 6)
        self.assertIsNone(one_way["second_to_first"])

    def test_points_are_measured_against_the_surface_and_drawn(self):
        self.write("x;y;z\n0;0;0,8\nNaN;0;0\n0,1;0;0\n", "scan.csv")
        result = self.compare("inner.obj", "scan.csv", "--map=map.png", "--map=map.ply")
        self.assertEqual((result["mean"], result["hausdorff"]), (0.35, 0.4))
        self.assertEqual(result["second"], {"vertices": 2, "triangles": 0, "dropped": 1})
        self.assertEqual(self.compare("scan.csv", "inner.obj")["rms"], result["rms"])
        red, blue = count_hues(read_picture(self.folder / "map.png")[132:692])
        self.assertTrue(red > 100 and blue > 100, (red, blue))
        header, body = (self.folder / "map.ply").read_bytes().split(b"end_header\n", 1)
        self.assertIn(b"property uchar blue\nproperty float distance\n", header)
        outside, inside = struct.iter_unpack("<3d3Bf", body)
        self.assertAlmostEqual(outside[6], 0.3, 6)
        self.assertAlmostEqual(inside[6], -0.4, 6)
        self.assertTrue(outside[3] > outside[5] and inside[3] < inside[5])

    def test_the_noise_of_a_dense_scan_is_not_drawn_as_an_offset(self):
        places = [(i / 50 - 0.4, j / 50 - 0.4) for i in range(40) for j in range(40)]
        self.write("".join(f"{x} {y} {z}\n" for x, y in places for z in (0.499, 0.501)), "a.xyz")
        self.compare("a.xyz", "inner.obj", "--map=map.png", "--view=0,90")
        self.assertEqual(count_hues(read_picture(self.folder / "map.png")[132:692]), (0, 0))

    def test_the_picture_shows_the_middle_of_a_broad_facet(self):
        # All its corners are outside the cube, and the middle of each broad face is inside.
        self.write(box(1.6, 1.6, 0.4), "slab.obj")
        self.compare("slab.obj", "inner.obj", "--one-way", "--map=map.png", "--view=0,90")
        rows = read_picture(self.folder / "map.png")
        self.assertEqual(count_hues([row[3 * 376 : 3 * 396] for row in rows[402:422]]), (0, 400))
        self.assertEqual(count_hues([row[3 * 376 : 3 * 396] for row in rows[170:190]]), (400, 0))
        self.assertGreater(min(count_hues(rows[736:754])), 2000, "the legend")

    def test_the_bits_are_the_same_on_any_threads_and_in_both_forms(self):
        self.write(box(1.7, 0.9, 0.3), "slab.obj")
        results = []
        for form, threads in ("cpu", 1), ("cpu", 5), ("gpu", 3):
            env = on_threads(threads) | {"SURFSIM_KERNELS": form}
            flags = "--map=map.ply", "--device=cpu"
            result = self.compare("slab.obj", "inner.obj", *flags, env=env)
            results.append((result, (self.folder / "map.ply").read_bytes()))
        self.assertTrue(results[0] == results[1] == results[2])

    def test_mistakes_are_named(self):
        self.write("ply\nformat ascii 1.0\n", "cut.ply")
        for arguments, part in [
            (["inner.obj"], "give two files"),
            (["inner.obj", "absent.stl"], "absent.stl"),
            (["inner.obj", "cut.ply"], "cut off"),
            (["inner.obj", "cut.ply", "--map", "./cut.ply"], "would overwrite"),
            (["inner.obj", "outer.obj", "--map", "map.jpg"], ".ply or .png"),
            (["inner.obj", "outer.obj", "--view", "30"], "as in 30,50"),
            (["inner.obj", "outer.obj", "--range", "nan"], "--range"),
            (["inner.obj", "outer.obj", "--colour"], "no option --colour"),
        ]:
            self.assert_refused(["compare", *arguments], [part])


if __name__ == "__main__":
    unittest.main()
