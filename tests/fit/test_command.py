"""`surfsim fit` on the real simulator."""

import json
import math
import shutil
import unittest

from harness import EXAMPLES, ToolCase, count_colour, read_picture

RECIPE = """\
model: wafer
wafer: {window: [0, 0, 2, 0.2], thickness: 30, resolution: 0.1}
steps:
  - mask: {polygons: [[[-1, -1], [1, -1], [1, 1], [-1, 1]]], material: resist, thickness: 1}
  - bosch: {cycles: 20, strip_film: true}
"""
PHASES = """steps.2.phases=[
  {passivate: {time: 4 s, neutral: 0.0025}},
  {etch: {time: 7 s, rates: {film: {neutral: 0.001, ion: 0.004}, resist: {ion: 0.0006},
                             silicon: {neutral: 0.054, ion: 0.006}}}}]"""
SILICON = "steps.2.phases.2.rates.silicon"
TRENCH_COLOUR = (40, 104, 176)


class Fit(ToolCase):
    def attempt(self, table, *options, recipe=None):
        recipe = recipe or self.write(RECIPE, "etch.yaml")
        return self.surfsim(
            "fit", recipe, "--to", self.write(table, "t.csv"), "--out=fit", *options
        )

    def fit(self, table, *options, recipe=None):
        done = self.attempt(table, *options, recipe=recipe)
        self.assertEqual(done.returncode, 0, done.stderr)
        summary = json.loads((self.folder / "fit/summary.json").read_text(encoding="utf-8"))
        self.assertTrue(summary["converged"])
        self.values = [value["value"] for value in summary["values"]]
        self.depths = [point["simulated"] for point in summary["points"]]
        self.stdout, self.stderr = done.stdout, done.stderr
        return summary

    def run_depth(self, width, *overrides, is_hole=False, recipe=None):
        """By `surfsim run`, on a grid that is not the fit's."""
        cell, half = width / 22, width / 2
        far = half + 14 * cell
        turns = [2 * math.pi * i / 90 for i in range(90)]
        circle = [[half * math.cos(turn), half * math.sin(turn)] for turn in turns]
        shape = circle if is_hole else [[-half, -9], [half, -9], [half, 9], [-half, 9]]
        return self.run_recipe(
            recipe or self.write(RECIPE, "etch.yaml"),
            f"wafer.window={[0, 0, far, far if is_hole else 3 * cell]}",
            f"wafer.resolution={cell}",
            f"steps.1.polygons={[shape]}",
            *overrides,
        ).height.deepest()

    def planted_table(self, *overrides):
        rows = [f"{width},{self.run_depth(width, *overrides)}\n" for width in (1.5, 3, 12)]
        return "width,depth\n" + "".join(rows)

    def test_planted_figures_are_recovered(self):
        planted = ["steps.2.depth_per_cycle=0.22", "steps.2.sticking=0.5"]
        hole = self.run_depth(3, *planted, is_hole=True)
        table = self.planted_table(*planted).replace("depth", "depth,shape") + "3,,hole\n"
        self.fit(table)
        self.assertAlmostEqual(self.values[0], 0.22, delta=0.01 * 0.22)
        self.assertAlmostEqual(self.values[1], 0.5, delta=0.05 * 0.5)
        self.assertAlmostEqual(self.depths[3], hole, delta=0.02 * hole)
        self.assertLess(hole, 0.9 * self.depths[1])
        self.assertRegex(self.stdout, rf"hole 3 µm +- +{self.depths[3]:.3f} µm +predicted")
        self.assertIn(f"steps.2.sticking = {self.values[1]:g} ± ", self.stdout)
        self.assertNotIn("warning", self.stderr)
        again = self.run_depth(3, recipe="fit/fitted.yaml")
        self.assertAlmostEqual(again, self.depths[1], delta=0.01 * again)

    def test_planted_coefficients_are_recovered(self):
        table = self.planted_table(PHASES, f"{SILICON}.neutral=0.07", f"{SILICON}.sticking=0.08")
        summary = self.fit(table, "--set", PHASES)
        keys = [value["key"] for value in summary["values"]]
        self.assertEqual(keys, [f"{SILICON}.neutral", f"{SILICON}.sticking"])
        self.assertAlmostEqual(self.values[0], 0.07, delta=0.01 * 0.07)
        self.assertAlmostEqual(self.values[1], 0.08, delta=0.05 * 0.08)

    def test_the_example_predicts_within_7_percent(self):
        table = (EXAMPLES / "fit/depths.csv").read_bytes()
        points = self.fit(table, recipe=EXAMPLES / "fit/etch.yaml")["points"]
        self.assertEqual([point["fitted"] for point in points], [True, *[False] * 4, True])
        for point in points:
            limit = 0.01 if point["fitted"] else 0.07
            self.assertAlmostEqual(point["simulated"] / point["measured"], 1, delta=limit)
        picture = read_picture(self.folder / "fit/picture.png")
        self.assertGreater(count_colour(picture, TRENCH_COLOUR), 300)

    def test_one_row_cannot_determine_two_values(self):
        summary = self.fit("2,4")
        self.assertAlmostEqual(self.depths[0], 4, delta=0.04)
        self.assertFalse(summary["values"][1]["determined"])
        self.assertIn("do not determine steps.2.sticking", self.stderr)

    def test_a_value_stops_at_its_bound(self):
        self.fit("2,2\n8,5", "--vary=steps.2.depth_per_cycle", "--vary=steps.2.sticking=0.1..0.3")
        self.assertEqual(self.values[1], 0.3)
        self.assertIn("steps.2.sticking ends on its upper bound, 0.3", self.stderr)
        self.assertIn("the fit misses the trench", self.stderr)
        self.fit("8,2", "--set=steps.2.undercut=0.2", "--vary=steps.2.depth_per_cycle")
        self.assertIn("depth_per_cycle ends on its lower bound, 0.2 µm", self.stderr)

    def test_the_bottom_face_and_a_stop_layer(self):
        options = [
            "--vary=steps.2.depth_per_cycle",
            "--set=steps.2.selectivity={resist: 75, oxide: inf}",
        ]
        options += ["--set=steps.1.side=bottom", "--set=steps.2.side=bottom"]
        options += ["--set=wafer.layers=[{material: oxide, depth: 24, thickness: 1.5}]"]
        self.fit("1.5,4\n12,", *options)
        self.assertAlmostEqual(self.depths[0], 4, delta=0.04)
        self.assertAlmostEqual(self.depths[1], 4.5, delta=0.05)

    def test_an_etch_without_passivation_gets_room_for_its_undercut(self):
        bare = "steps.2.phases=[{etch: {time: 2 s, rates: {resist: {}, silicon: {neutral: 0.05}}}}]"
        depth = self.run_depth(3, bare, "wafer.window=[0, 0, 6, 0.4]")
        self.fit(f"3,{depth}", "--set", bare, "--vary=steps.2.phases.1.time")
        self.assertAlmostEqual(self.values[0], 2, delta=0.03)

    def test_the_fitted_recipe_runs_from_its_own_folder(self):
        source = RECIPE.replace("polygons: [[[-1, -1], [1, -1], [1, 1], [-1, 1]]]", "file: m.gds")
        recipe = self.write(source.replace("cycles: 20", "cycles: 2"), "in put/etch.yaml")
        shutil.copy(EXAMPLES / "cantilever.gds", self.folder / "in put/m.gds")
        window = "--set=wafer.window=[199, 300, 201, 300.2]"
        self.fit("10,1", window, "--vary=steps.2.depth_per_cycle", recipe=recipe)
        depth = self.run_recipe("fit/fitted.yaml").height.deepest()
        self.assertAlmostEqual(depth, 2 * self.values[0], delta=0.02)

    def test_bad_input_exits_with_2_and_writes_nothing(self):
        second = (
            "--set=steps=[{mask: {polygons: [], material: resist}}" + ", {bosch: {cycles: 1}}" * 2
        )
        for table, options, cause in [
            ("2,x\n", [], "t.csv:1: "),
            ("2,40\n", [], "t.csv:1: the depth is 40 µm, but the recipe's wafer is 30 µm thick"),
            ("width,depth,resolution\n2,4,1\n", [], "t.csv:2: the resolution is 1 µm"),
            ("2,4\n", ["--set=steps.2="], "no bosch step"),
            ("2,4\n", ["--set=steps.1="], "needs a mask step"),
            ("2,4\n", [second + "]"], "has 2 bosch steps"),
            ("2,4\n", ["--vary=steps.2.stiking"], 'did you mean "sticking"'),
            ("2,4\n", ["--vary=steps.2.cycles"], '"cycles" is no number that can be fitted'),
            ("2,4\n", ["--vary=steps.1.thickness"], 'start with "steps.2."'),
            ("2,4\n", ["--vary=steps.2.selectivity"], "give a start with --set"),
            ("2,4\n", ["--vary=steps.2.sticking=2..3"], "between 0.001 and 1"),
            ("2,4\n", ["--vary=steps.2.sticking", "--vary=steps.2.bosch.sticking"], "already"),
            ("2,4\n", ["--vary=steps.2.sticking", "--set", PHASES], "no such value"),
            ("2,4\n", ["--to=absent.csv"], "cannot read absent.csv"),
        ]:
            with self.subTest(cause):
                done = self.attempt(table, *options)
                self.assertEqual(done.returncode, 2, done.stderr)
                self.assertIn(cause, done.stderr)
                self.assertFalse((self.folder / "fit").exists())
        self.assertIn("--to TABLE", self.surfsim("fit", "etch.yaml", "--out=fit").stderr)


if __name__ == "__main__":
    unittest.main()
