"""Passes in recipes, and the examples of them."""

import csv
import json
import math
import unittest
from collections import Counter

import npy
from harness import EXAMPLES, PIT, HeightMap
from valley import COLUMNS, Flow, ValleyCase, height, place

PASSES = EXAMPLES / "passes"
ALLOW = "--allow-passes"
FLAT = "--set=output.cutaway=false"  # which is slow to draw
# A pass is compiled again for each spelling of its path.
HOT = {"file": str(PASSES / "hot_area.pass"), "set": {"threshold_k": 1200}}
HISTOGRAM = f"file: {json.dumps(str(PASSES / 'depth_histogram.pass'))}, set: {{bin_um: 1}}"
BLOCK = """\
model: tectonics
box: {size: [3 km, 3 km, 3 km], resolution: 1 km}
rheology: elastic
rocks: {granite: {density: 2700}}
walls: {x1: {x: -1 cm/yr}}
steps: 25
passes:
  - {file: weigh.pass, fields: {v: volume}, arrays: {weight: weight.npy}, every: 10, checked: true}
  - {file: weigh.pass, fields: {v: volume}, arrays: {weight: weight.npy}, at: 15, checked: true}
"""
WEIGH = """\
pass weigh(in double v[], in double weight[], int step, double time_s, out double2 both,
           out float each[]) {
    double total;
    spawn (len(v)) {
        each[thread.rank] = v[thread.rank];
        total = reduce(+, v[thread.rank] * weight[0]);
    }
    both = (double2)(total, time_s);
    printf("at %d\\n", step);
    assert(step != 50);
}
"""


class Recipes(ValleyCase):
    def succeed(self, recipe, *options, command="run", out="out"):
        done = self.surfsim(command, recipe, "--out", out, ALLOW, *options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads((self.folder / out / "summary.json").read_bytes())

    def rows(self, name, out="out"):
        with (self.folder / out / name).open(encoding="utf-8-sig") as table:
            return list(csv.DictReader(table))

    def column(self, name, key, out="out"):
        return [float(row[key]) for row in self.rows(f"passes/{name}.csv", out)]

    def assert_same_file(self, name, out, other):
        one, two = ((self.folder / each / name).read_bytes() for each in (out, other))
        self.assertTrue(one == two, name)

    def test_no_command_runs_a_pass_unless_it_is_allowed(self):
        lava = self.recipe(passes=[HOT])
        cause = ["flow.yaml:", ALLOW]
        self.assert_refused(["run", lava, "--out", "out"], cause)
        self.assert_refused(["fit", lava, "--out", "out"], cause)
        self.assert_refused(["sweep", lava, "--vary", "steps=1,2", "--out", "out"], cause)
        for text in PIT + f"  - pass: {{{HISTOGRAM}}}\n", BLOCK:
            self.assert_refused(["run", self.write(text), "--out", "out"], ["pit.yaml:", ALLOW])
        vary = f"--vary=passes=[],[{json.dumps(HOT)}]"
        self.assert_refused(["sweep", self.recipe(), vary, "--out", "out"], [ALLOW])

    def test_mistakes_are_found_before_the_run(self):
        for keys, *parts in [
            ({"every": "1 s"}, "a time step, 120 s, or more"),
            ({"every": 2.5}, "a whole number of steps or a finite time"),
            ({"every": 1, "at": 2}, 'both "every" and "at"'),
            ({"name": "../up"}, "it names files"),
            ({"file": "none.pass"}, "cannot read none.pass"),
            ({"set": {}}, "hot_area.pass:2: nothing is given for threshold_k"),
            ({"set": {"treshold_k": 1}}, 'did you mean "threshold_k"'),
            ({"fields": {"temperature": "heat"}}, 'there is no field "heat"'),
        ]:
            arguments = ["run", self.recipe(passes=[{**HOT, **keys}]), "--out", "out", ALLOW]
            self.assert_refused(arguments, ["flow.yaml:", *parts])
        uneven = PIT + f"      snapshots: 61 s\n      passes: [{{{HISTOGRAM}, every: 2 min}}]\n"
        self.assert_refused(["run", self.write(uneven), "--out", "out", ALLOW], ["multiples"])

    def test_the_histogram_is_that_of_the_height_map(self):
        summary = self.succeed(PASSES / "pit.yaml", FLAT)
        depths = [max(-z, 0) for z in HeightMap(self.folder / "out/height.tif").values]
        bins = Counter(int(depth / 2) for depth in depths)
        folder = self.folder / "out/passes/depth_histogram"
        self.assertEqual(npy.load(folder / "cells.npy")[0], [bins[n] for n in range(max(bins) + 1)])
        figures = summary["passes"]["depth_histogram"]
        self.assertAlmostEqual(figures["removed_um3"] / sum(depths), 1, delta=1e-5)
        self.assertAlmostEqual(figures["deepest_um"], max(depths), delta=1e-5)
        times = self.column("depth_histogram", "time_s")
        self.assertEqual([round(time / 60) for time in times], [10, 20, 30])
        for run, deepest in enumerate(self.column("depth_histogram", "deepest_um"), 1):
            self.assertAlmostEqual(deepest, max(depths) * run / 3, delta=1)
            self.assertEqual(npy.load(folder / f"cells-{run:04}.npy")[2], (int(deepest / 2) + 1,))
        self.succeed(PASSES / "pit.yaml", FLAT, "--set=steps.2.passes=", out="plain")
        self.assert_same_file("height.tif", "out", "plain")

    def test_passes_between_and_within_dry_steps(self):
        recipe = f"""\
model: wafer
wafer: {{window: [0, 0, 8, 40], slice: {{y: 10}}, thickness: 10, resolution: 0.2}}
steps:
  - mask: {{polygons: [[[2, 0], [6, 0], [6, 40], [2, 40]]], material: resist, thickness: 0.6}}
  - bosch: {{cycles: 5, snapshots: 3, passes: [{{{HISTOGRAM}, name: cycles, every: 2 cycles}}]}}
  - pass: {{{HISTOGRAM}}}
passes: [{{{HISTOGRAM}, every: 2}}]
"""
        summary = self.succeed(self.write(recipe), FLAT)
        self.assertEqual(self.column("cycles", "step"), [2, 4, 5])
        self.assertEqual(self.column("depth_histogram", "step"), [3])
        self.assertEqual(self.column("depth_histogram-2", "step"), [2, 3])
        self.assertEqual(len(summary["process"][1]["snapshots"]), 1)
        depths = self.column("cycles", "deepest_um")
        self.assertTrue(0 < depths[0] < depths[1] < depths[2], depths)
        self.assertEqual(self.column("depth_histogram", "deepest_um"), depths[2:])

    def test_the_hot_area_is_that_of_the_snapshots_and_changes_no_bit(self):
        passes = [{**HOT, "every": "1 h"}, {**HOT, "at": 45}, {**HOT, "at": "9 d"}]
        summary = self.succeed(self.recipe(end="150 min", snapshots="1 h", passes=passes))
        flow = Flow(self.folder / "out", "")
        maps = [f"{when}temperature.tif" for when in ("snapshots/0001-", "snapshots/0002-", "")]
        areas = [100 * sum(t > 1200 for t in flow.grid(name)) for name in maps]
        self.assertGreater(min(areas), 0)
        self.assertEqual(self.column("hot_area", "area_m2"), areas)
        self.assertEqual(self.column("hot_area", "step"), [30, 60, 75])
        self.assertEqual(self.column("hot_area-2", "time_s"), [5400])
        self.assertEqual(summary["passes"]["hot_area"], {"area_m2": areas[2]})
        self.assertIn("hot_area-3 has not run", summary["warnings"][-1])
        self.succeed(self.recipe(end="150 min"), out="plain")
        self.assert_same_file("thickness.tif", "out", "plain")

    def test_the_rule_builds_a_dam_that_turns_the_lava(self):
        for options, is_north in ([], True), (["--set=passes.2.set.alert_m=0"], False):
            self.assertEqual(self.succeed(PASSES / "eruption.yaml", *options)["warnings"], [])
            flow = Flow(self.folder / "out", "")
            self.assertAlmostEqual(flow.volume["solid"], 2e5, delta=1e-6)
            far = {row < 50 for column, row in flow.cells(columns=200) if column > 120}
            self.assertEqual(far, {is_north})
            built = self.column("dam", "built_m")
            self.assertEqual(sorted(set(built)), [0, 5, 10, 15, 20] if is_north else [0])
            self.assertEqual(self.column("hot_area", "area_m2")[-1], 0)

    def test_sweeps_and_fits_run_their_passes(self):
        values = {"from_m": place(9, 0), "to_m": place(9, 20), "width_m": 10, "alert_m": 1000}
        values |= {"height_m": 50, "lift_m": 50, "built_m": 0}
        dam = {"file": str(PASSES / "dam.pass"), "at": 5, "set": values}
        recipe = self.recipe(end="4 h", passes=[dam])
        self.succeed(recipe, "--vary=passes.1.set.lift_m=0,50", command="sweep", out="sweep")
        rows = self.rows("results.csv", "sweep")
        self.assertEqual([row["passes.dam.built_m"] for row in rows], ["0", "50"])
        self.succeed(recipe)
        flow = Flow(self.folder / "out", "")
        self.assertEqual(flow.front(), 8)
        self.assertEqual(flow.grid("ground.tif")[10 * COLUMNS + 9], height(9, 10) + 50)
        # Without the dam no trial could match the mapped flow.
        options = ["--to=out/thickness.tif", "--runs=9", "--vary=parameters.cooling"]
        fit = self.succeed(recipe, *options, command="fit", out="fit")
        self.assertEqual((fit["start_fitness"], fit["fitness"]), (1, 1))
        self.succeed("fit/fitted.yaml", out="again")
        self.assertEqual(Flow(self.folder / "again", "").front(), 8)

    def test_a_tectonic_run_keeps_its_table_over_a_resume_and_a_failure(self):
        self.write(WEIGH, "weigh.pass")
        self.write(npy.pack([2], "<i8"), "weight.npy")
        summary = self.succeed(self.write(BLOCK))
        self.assertEqual(self.column("weigh", "step"), [10, 20, 25])
        self.assertEqual(self.column("weigh", "both.2"), self.column("weigh", "time_s"))
        volumes = npy.load(self.folder / "out/passes/weigh/each.npy")[0]
        self.assertEqual(len(volumes), summary["elements"])
        self.assertAlmostEqual(summary["passes"]["weigh"]["both"][0] / math.fsum(volumes), 2, 6)
        self.succeed("pit.yaml", "--set=passes=", out="plain")
        self.assert_same_file("final.vtu", "out", "plain")

        resumed = self.succeed("pit.yaml", "--resume", "--set=steps=40")
        self.assertEqual(self.column("weigh", "step"), [10, 20, 30, 40])
        self.assertEqual(resumed["passes"]["weigh-2"], summary["passes"]["weigh-2"])
        done = self.surfsim("run", "pit.yaml", "--out=failed", ALLOW, "--set=steps=60")
        self.assertEqual(done.returncode, 2)
        self.assertRegex(done.stderr, r"weigh.pass:10:.*at step 50")
        self.assertEqual(self.column("weigh", "step", "failed"), [10, 20, 30, 40])
        printed = (self.folder / "failed/passes/weigh.txt").read_text()
        self.assertEqual(printed, "at 10\nat 20\nat 30\nat 40\nat 50\n")


if __name__ == "__main__":
    unittest.main()
