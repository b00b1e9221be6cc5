"""The cut-away in picture.png and in files of its own."""

import unittest

from harness import PIT, ToolCase, read_picture

SMALL = "wafer.resolution=2"
SIZE = "size: [240, 170]"
INK, WHITE = bytes((34, 39, 48)), bytes((255, 255, 255))
MODEL_ROWS = 145  # above the axes and the key


def pixels(rows):
    return [row[at : at + 3] for row in rows for at in range(0, len(row), 3)]


def count_nitride(rows):
    return sum(red > 150 and red > blue + 80 for red, _, blue in pixels(rows))


def count_etched(rows):
    return sum(blue > red + 40 for red, _, blue in pixels(rows))


def covered_columns(rows):
    return [x for x in range(len(rows[0]) // 3) if any(r[3 * x : 3 * x + 3] != WHITE for r in rows)]


def scale_bar_length(rows):
    return max(row.count(INK) for row in rows[MODEL_ROWS:])


class Cutaways(ToolCase):
    def draw(self, keys, *overrides):
        return self.run_recipe(self.write(PIT), SMALL, *overrides, cutaway=f"{{{keys}}}")

    def view(self, keys="", *overrides):
        run = self.draw(f"rows: 0, {SIZE}, {keys}", *overrides)
        return read_picture(run.folder / "cutaway.png")

    def test_the_picture_has_it_unless_it_is_turned_off(self):
        plain, full = (self.run_recipe(self.write(PIT), SMALL, cutaway=c) for c in ("off", None))
        without, drawn = (read_picture(run.folder / "picture.png") for run in (plain, full))
        self.assertEqual(len(drawn), len(without) + 700)
        self.assertTrue(drawn[800:] == without[100:], "the other panels only move down")
        self.assertGreater(count_nitride(drawn[100:720:10]), 5000)
        self.assertGreater(count_etched(drawn[100:720:10]), 500)
        self.assertEqual(full.summary["files"], plain.summary["files"])

    def test_the_scale_bar_is_true(self):
        rows = self.view("azimuth: 0, elevation: 90, cut: none")
        self.assertEqual((len(rows[0]), len(rows)), (3 * 240, 170))
        pixels_per_um = len(covered_columns(rows[:MODEL_ROWS])) / 80
        self.assertAlmostEqual(scale_bar_length(rows), 10 * pixels_per_um, delta=1)

    def test_the_cut_faces_the_camera(self):
        def is_gone(rows):
            """The four corners of the top view: far left, far right, near left, near right."""
            columns = covered_columns(rows[:MODEL_ROWS])
            ends = (columns[0] + 4, columns[-1] - 4)
            return [rows[y][3 * x : 3 * x + 3] == WHITE for y in (12, 140) for x in ends]

        for azimuth in (0, 180):
            rows = self.view(f"azimuth: {azimuth}, elevation: 90, at: [40, 30]")
            self.assertEqual(is_gone(rows), [False, False, False, True])
        half = self.view("azimuth: 0, elevation: 90, cut: x, at: [30, 30]")
        self.assertAlmostEqual(len(covered_columns(half[:MODEL_ROWS])), 140 * 30 / 60, delta=4)

    def test_a_translucent_mask_shows_what_it_hides(self):
        undercut = ("steps.1.drawn=covered", "steps.2.time=15min")
        keys = "azimuth: 0, elevation: 90, cut: none, translucent: "
        solid, named, every = (
            self.view(keys + which, *undercut)[:MODEL_ROWS] for which in ("no", "[Nitride]", "yes")
        )
        self.assertTrue(named == every)
        self.assertLess(count_nitride(named), count_nitride(solid) / 4)
        row = 60
        shades = [len(set(pixels([rows[row][3 * 56 : 3 * 130]]))) for rows in (solid, named)]
        self.assertGreater(shades[1], 2 * shades[0])

    def test_an_etch_of_the_bottom_face_is_shown_turned_over(self):
        from_top = self.view()[:MODEL_ROWS]
        from_below = self.view("", "steps.1.side=bottom", "steps.2.side=bottom")[:MODEL_ROWS]
        for count in (count_nitride, count_etched):
            self.assertAlmostEqual(count(from_below) / count(from_top), 1, delta=0.3)
        self.assertGreater(count_nitride(from_below[:50]), count_nitride(from_below[-50:]))

    def test_two_shallow_etches_of_a_thick_wafer_each_get_a_view(self):
        both = ("wafer.thickness=200", "steps.1.side=both", "steps.2.side=both")
        rows = read_picture(self.draw("rows: 300", *both).folder / "picture.png")[104:250:2]
        for half in (slice(0, 3 * 720), slice(3 * 720, None)):
            self.assertGreater(count_etched([row[half] for row in rows]), 150)

    def test_a_turntable_goes_round_at_one_scale(self):
        run = self.draw(f"rows: 0, {SIZE}, turntable: 4, azimuth: 0, cut: none")
        names = [f"turntable/000{i}.png" for i in range(1, 5)]
        self.assertEqual([name for name in run.summary["files"] if "turn" in name], names)
        frames = [read_picture(run.folder / name) for name in names]
        widths = [len(covered_columns(rows[:MODEL_ROWS])) for rows in frames]
        for width, side in zip(widths, (80, 60, 80, 60), strict=True):
            self.assertAlmostEqual(width / widths[0], side / 80, delta=0.02)
        self.assertEqual(len({scale_bar_length(rows) for rows in frames}), 1)

    def test_a_time_series_deepens_in_one_view(self):
        etch = ("steps.2.time=15min", "steps.2.snapshots=5.5min")
        run = self.draw(f"rows: 0, {SIZE}, time_series: true", *etch)
        frames = [read_picture(path)[15:MODEL_ROWS] for path in sorted(run.folder.glob("series/*"))]
        self.assertEqual(len(frames), 3)
        self.assertEqual(len({tuple(covered_columns(rows)) for rows in frames}), 1)
        etched = [count_etched(rows) for rows in frames]
        self.assertTrue(etched[0] < etched[1] < etched[2], etched)

    def test_a_mesh_budget_that_is_too_small_still_leaves_a_picture(self):
        through = ["--set=wafer.thickness=8", "--set=steps.2.time=20min", f"--set={SMALL}"]
        done = self.surfsim(
            "run", self.write(PIT), "--out=out", *through, "--set=output.max_triangles=12"
        )
        self.assertEqual(done.returncode, 2)
        self.assertIn("a budget of 12 triangles is too small", done.stderr)
        self.assertGreater(len(read_picture(self.folder / "out/picture.png")), 400)

    def test_mistakes_are_found_before_any_etching(self):
        for value, message in [
            ("big", "cutaway must be true, false or a map"),
            ("{sise: [900, 600]}", 'did you mean "size"?'),
            ("{size: 900}", "size"),
            ("{size: [900, 60]}", "size holds 60; it must be from 64 to 8192 pixels"),
            ("{rows: 20}", "from 100 to 2000 pixels, or 0 for none"),
            ("{elevation: 100}", "elevation is 100; it must be from -90 to 90"),
            ("{quality: 0}", "from 1 to 16"),
            ("{turntable: -1}", "from 0 to 720 frames"),
            ("{cut: z}", "corner, x, y or none"),
            ("{at: [90, 5]}", "it must lie in the window"),
            ("{translucent: [oxide]}", "the wafer's materials: silicon, nitride"),
            ("{translucent: {nitride: 0.5}}", "true for every film"),
            ("{time_series: true}", "no step takes any"),
        ]:
            with self.subTest(value):
                recipe = self.write(f"{PIT}output: {{cutaway: {value}}}\n")
                self.assert_refused(["run", recipe, "--out=out"], ["pit.yaml:13: ", message])


if __name__ == "__main__":
    unittest.main()
