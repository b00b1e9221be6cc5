"""Every example runs, and makes what its comment says."""

import math
import os
import subprocess
import unittest

from harness import EXAMPLES, ToolCase, is_closed, read_picture, read_ply

RATE_100, RATE_110 = 0.797, 1.455  # µm/min in KOH 30 % at 70 °C


def first_silicon(height, start, degrees):
    """How far from `start` a ray first meets the unetched face."""
    dx, dy = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    distance = 0.0
    while not height.at(start[0] + distance * dx, start[1] + distance * dy) > -height.cell:
        distance += height.cell / 4
    return distance


class Examples(ToolCase):
    def run_example(self, name):
        run = self.run_recipe(EXAMPLES / f"{name}.yaml")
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
        run = self.run_example("cantilever")
        self.assertAlmostEqual(run.height.deepest(), 120 * RATE_100, delta=2.5)
        self.assertLess(run.height.at(200, 60), -10, "the beam is free")
        self.assertGreater(run.height.at(200, 40), -1, "its root is not")

        program = os.environ["ETCH_MASK"]
        subprocess.run([program, EXAMPLES / "cantilever.gds", self.folder / "c.png"], check=True)
        # The program leaves the title and the first section as the library chooses them.
        lengthwise = [
            [row[3 * 560 :] for row in read_picture(path)[380:]]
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


if __name__ == "__main__":
    unittest.main()
