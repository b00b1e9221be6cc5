"""Every example runs, and makes what its comment says."""

import math
import os
import subprocess
import unittest

from harness import EXAMPLES, ToolCase, is_closed, read_picture, read_ply, volume

RATE_100, RATE_110 = 0.797, 1.455  # µm/min in KOH 30 % at 70 °C


def first_silicon(height, start, degrees):
    """How far from `start` a ray first meets the unetched face."""
    dx, dy = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    distance = 0.0
    while not height.at(start[0] + distance * dx, start[1] + distance * dy) > -height.cell:
        distance += height.cell / 4
    return distance


def crossings(vertices, triangles, x, y):
    """The heights at which an upright line passes through a mesh, from the bottom up."""
    heights = []
    for triangle in triangles:
        corners = [(vertices[i][0] - x, vertices[i][1] - y, vertices[i][2]) for i in triangle]
        areas = [
            corners[i - 2][0] * corners[i - 1][1] - corners[i - 1][0] * corners[i - 2][1]
            for i in range(3)
        ]
        if min(areas) > 0 or max(areas) < 0:
            heights.append(sum(a * c[2] for a, c in zip(areas, corners, strict=True)) / sum(areas))
    return sorted(heights)


class Examples(ToolCase):
    def run_example(self, name, rows=120):
        recipe = EXAMPLES / f"{name}.yaml"
        run = self.run_recipe(recipe, f"output.cutaway.rows={rows}", cutaway=None)
        # Without a cut-away, this row lies between the first headings and their panels.
        row = read_picture(run.folder / "picture.png")[134][3 * 90 : 3 * 1350]
        self.assertGreater(len(row) - row.count(255), 3 * 10)
        self.assertTrue(is_closed(read_ply(run.folder / "silicon.ply")[1]))
        return run

    def test_every_recipe_has_a_test(self):
        untested = [p.name for p in EXAMPLES.glob("*.yaml") if not hasattr(self, f"test_{p.stem}")]
        self.assertEqual(untested, [])

    def test_pyramid(self):
        height = self.run_example("pyramid").height
        self.assertAlmostEqual(height.deepest(), 100 / math.sqrt(2), delta=2)
        slope = (height.at(30, 70) - height.at(60, 70)) / 30
        self.assertAlmostEqual(math.degrees(math.atan(slope)), 54.74, delta=0.3)

    def test_cantilever(self):
        run = self.run_example("cantilever", rows=680)
        self.assertAlmostEqual(run.height.deepest(), 120 * RATE_100, delta=2.5)
        self.assertLess(run.height.at(200, 60), -10, "the beam is free")
        self.assertGreater(run.height.at(200, 40), -1, "its root is not")

        program = os.environ["ETCH_MASK"]
        subprocess.run([program, EXAMPLES / "cantilever.gds", self.folder / "c.png"], check=True)
        # The program leaves the title and the first section as the library chooses them.
        lengthwise = [
            [row[3 * 560 :] for row in read_picture(path)[-500:]]
            for path in (self.folder / "c.png", run.folder / "picture.png")
        ]
        self.assertTrue(lengthwise[0] == lengthwise[1])

    def test_corners(self):
        run = self.run_example("corners")
        ratio = run.summary["process"][1]["corner_undercut"]
        plain = first_silicon(run.height, (-60, 80), 225)
        self.assertAlmostEqual(plain, 20 * ratio, delta=4)
        self.assertLess(first_silicon(run.height, (220, 80), 225), plain / 5)
        self.assertLess(run.height.at(240, 100), -17, "the bar is used up")

    def test_wagon_wheel(self):
        height = self.run_example("wagon_wheel").height
        # The mean underetch rate of a spoke's two edges, times the time, over sin 4.5°.
        for degrees, radius in ((18, 129), (36, 143)):
            for image in (degrees, 90 - degrees, 180 + degrees, -degrees):
                start = [60 * f(math.radians(image)) for f in (math.cos, math.sin)]
                tip = 60 + first_silicon(height, start, image)
                self.assertAlmostEqual(tip, radius, delta=0.06 * radius)

    def test_trenches_110(self):
        height = self.run_example("trenches_110").height
        self.assertAlmostEqual(height.at(170, 145), -40 * RATE_110, delta=1.5 * height.cell)
        # Slower planes round the floor off by the walls.
        for wall, inwards in ((130, 1), (160, -1)):
            step = 1.5 * height.cell * inwards
            self.assertLess(height.at(170, wall + step), 0.9 * height.at(170, 145))
            self.assertAlmostEqual(height.at(170, wall - step), 0, delta=0.5)

    def test_accelerometer(self):
        run = self.run_example("accelerometer")
        self.assertEqual(run.summary["loose_pieces"], [])
        vertices = read_ply(run.folder / "silicon.ply")[0]
        corner = max(min(x, y) for x, y, z in vertices if z < -118 and max(x, y) < 300)
        self.assertGreater(corner, 220 - 30, "uncompensated, it would retreat to 92")
        for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1)):
            self.assertGreater(run.height.at(385 * x, 385 * y), -1, "a beam")
            self.assertTrue(math.isnan(run.height.at(385 * x + 200 * y, 385 * y + 200 * x)))

    def test_bosch_trenches(self):
        openings = self.run_example("bosch_trenches").summary["openings"]
        for opening, depth in zip(openings, (14.9, 19.0, 23.6, 26.2, 28.0), strict=True):
            self.assertAlmostEqual(opening["depth_um"], depth, delta=0.03 * depth)

    def test_via(self):
        run = self.run_example("via")
        self.assertEqual([opening["through"] for opening in run.summary["openings"]], [True])
        stop, liner = (read_ply(run.folder / f"{name}.ply") for name in ("oxide", "nitride"))
        self.assertAlmostEqual(volume(*stop), 20 * 20 * 2, delta=20, msg="the oxide is whole")
        hole = 20 * 20 * 40 - volume(*read_ply(run.folder / "silicon.ply"))
        radius = math.sqrt(hole / 40 / math.pi)
        self.assertAlmostEqual(radius, 6, delta=0.6)
        on_the_wall = 40 * math.pi * (radius**2 - (radius - 1) ** 2)
        # The liner also fills the scallops, which are under 0.2 µm deep.
        excess = (volume(*liner) - 20 * 20) / on_the_wall - 1
        self.assertTrue(0 < excess < 0.2, excess)

    def test_comb_drive(self):
        run = self.run_example("comb_drive")
        self.assertEqual(run.summary["loose_pieces"], [])
        self.assertAlmostEqual(run.height.at(19, 24), 0, delta=0.05, msg="a finger")
        self.assertAlmostEqual(run.height.at(19, 26.5), -12, delta=0.05, msg="the gap beside it")
        oxide = read_ply(run.folder / "oxide.ply")[0]
        self.assertEqual([(x, y) for x, y, _ in oxide if x > 9 and 7 < y < 41], [], "all is free")
        for x0, y0, x1, y1 in ((0, 8, 9, 40), (40, 0, 60, 7), (40, 41, 60, 48)):
            under = [z for x, y, z in oxide if x0 < x < x1 and y0 < y < y1]
            self.assertAlmostEqual(max(under) - min(under), 2, delta=0.1, msg="an anchor holds")

    def test_beam_111(self):
        run = self.run_example("beam_111")
        self.assertEqual(run.summary["loose_pieces"], [])
        vertices, triangles = read_ply(run.folder / "silicon.ply")
        for x in (18.1, 30.1, 44.1):
            _, floor, underside, top = crossings(vertices, triangles, x, 18.1)
            self.assertAlmostEqual(top - underside, 6.5, delta=0.7)
            self.assertAlmostEqual(underside - floor, 5, delta=0.7)
        self.assertEqual(len(crossings(vertices, triangles, 10.1, 18.1)), 2, "the anchor is solid")


if __name__ == "__main__":
    unittest.main()
