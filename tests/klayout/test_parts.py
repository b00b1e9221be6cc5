"""The plug-in's parts that need no KLayout: outlines of exact shapes, and typed values."""

import math
import unittest
from array import array

from surfsim_klayout import settings
from surfsim_klayout.job import Refusal
from surfsim_klayout.outlines import HeightMap, trace_face, trace_holes
from surfsim_klayout.polygons import area_of

CELLS, CELL_UM, THICKNESS_UM = 64, 0.5, 8
SLOPE_111 = math.sqrt(2)


def trace(inside_um, slope, floor_um, is_top=True):
    """Of a cavity whose rim is where `inside_um`, a distance, is 0. Gives rims, floors, holes."""

    def depth_um(x, y):
        return min(max(slope * inside_um(x, y), 0), floor_um)

    def z_um(depth):
        return math.nan if depth >= THICKNESS_UM else -depth if is_top else depth - THICKNESS_UM

    def probe(xyz):
        depths = (-z if is_top else z + THICKNESS_UM for z in xyz[2::3])
        return [d > depth_um(x, y) for x, y, d in zip(xyz[::3], xyz[1::3], depths, strict=True)]

    centres = [(i + 0.5) * CELL_UM for i in range(CELLS)]
    heights = array("f", (z_um(depth_um(x, y)) for y in centres for x in centres))
    face = HeightMap(heights, CELLS, (centres[0], centres[0]), CELL_UM, THICKNESS_UM, is_top)
    return *trace_face(face, probe), trace_holes([face], probe)


def square(half_um, angle_deg=0):
    def inside_um(x, y):
        turned = complex(x - 16.1, y - 15.8) * 1j ** (-angle_deg / 90)
        return half_um - max(abs(turned.real), abs(turned.imag))

    return inside_um


class Outlines(unittest.TestCase):
    def assert_square(self, loop, half_um, angle_deg=0):
        self.assertEqual(len(loop), 4)
        for quarter in range(4):
            corner = complex(half_um, half_um) * 1j ** (quarter + angle_deg / 90) + 16.1 + 15.8j
            self.assertLess(min(abs(complex(*point) - corner) for point in loop), 0.15 * CELL_UM)

    def test_squares_have_four_true_corners_at_any_angle_and_slope(self):
        for angle_deg, slope in ((0, SLOPE_111), (17, SLOPE_111), (45, 1), (0, 1e3), (29, 1e3)):
            with self.subTest(angle_deg=angle_deg, slope=slope):
                (rim,), (floor,), holes = trace(square(10.3, angle_deg), slope, 4)
                self.assert_square(rim, 10.3, angle_deg)
                self.assert_square(floor, 10.3 - 4 / slope, angle_deg)
                self.assertEqual(holes, [])

    def test_a_hole_from_the_bottom_has_no_floor(self):
        (rim,), floors, (hole,) = trace(square(12), SLOPE_111, math.inf, is_top=False)
        self.assert_square(rim, 12)
        self.assert_square(hole, 12 - THICKNESS_UM / SLOPE_111)
        self.assertEqual(floors, [])

    def test_a_closed_pyramid_has_no_floor(self):
        (rim,), floors, holes = trace(square(5), SLOPE_111, math.inf)
        self.assert_square(rim, 5)
        self.assertEqual((floors, holes), ([], []))

    def test_a_mesa_is_a_hole_in_the_window(self):
        (window, mesa), _, _ = trace(lambda x, y: -square(6)(x, y), SLOPE_111, 3)
        self.assertAlmostEqual(area_of(window), (CELLS * CELL_UM) ** 2)
        self.assertLess(area_of(mesa), 0)
        self.assert_square(mesa, 6)

    def test_a_circle_stays_round(self):
        (rim,), _, _ = trace(lambda x, y: 13 - math.hypot(x - 16, y - 16), 3, 4)
        self.assertLess(len(rim), 40)
        for (x0, y0), (x1, y1) in zip(rim, rim[1:] + rim[:1], strict=True):
            for point in ((x0, y0), ((x0 + x1) / 2, (y0 + y1) / 2)):
                self.assertAlmostEqual(math.dist(point, (16, 16)), 13, delta=0.4 * CELL_UM)

    def test_an_unetched_face_has_nothing(self):
        self.assertEqual(trace(square(5), SLOPE_111, 0), ([], [], []))


class Entries(unittest.TestCase):
    def test_numbers(self):
        for text in ("2.5", "2,5", " +2,50 ", "25e-1", "0,250e1"):
            self.assertEqual(settings.number(text, "It"), 2.5)
        for text in ("", "1,000", "1.000,5", "nan", "inf", "1e999", "1_0", "2 mm"):
            with self.subTest(text), self.assertRaisesRegex(Refusal, "^It is"):
                settings.number(text, "It")

    def test_indices(self):
        for text in ("1-10", "(1 -1 0)", "[1, -1, 0]", "<1\N{MINUS SIGN}10>"):
            self.assertEqual(settings.indices(text, "It"), [1, -1, 0])
        for text in ("", "1511", "1 0", "abc"):
            with self.subTest(text), self.assertRaises(Refusal):
                settings.indices(text, "It")

    def test_damaged_settings_give_the_defaults(self):
        for saved in (None, "", "{", "3", '{"time": 5, "other": "x"}'):
            self.assertEqual(settings.restore(saved), settings.DEFAULTS)


if __name__ == "__main__":
    unittest.main()
