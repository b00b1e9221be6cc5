"""`surfsim fit` on lava: flows made with planted parameters, and the mapped flow of Etna."""

import json
import os
import shutil
import unittest
from pathlib import Path

from harness import EXAMPLES, ToolCase
from ranks import mpirun

RECIPE = """\
model: lava
terrain: flank.asc.gz
vents:
  - at: [150, 640]
    rate: {volume: 0.06 Mm3, duration: 12 h, peak: 0.25}
"""
COOLING = "parameters.cooling"
DAM = "--set=barriers=[{line: [[400, 560], [480, 700]], height: 12, width: 20, start: 2 h}]"
DATA = Path(os.environ.get("SURFSIM_DATA", EXAMPLES.parents[1] / "shared/data")).resolve()
ETNA = DATA / "etna-2006/2006_000000000000.cfg"


class FitCase(ToolCase):
    def setUp(self):
        super().setUp()
        self.write(RECIPE, "flow.yaml")
        shutil.copy(EXAMPLES / "lava/flank.asc.gz", self.folder)

    def succeed(self, command, recipe, out, *options):
        self.done = self.surfsim(command, recipe, "--out", out, *options)
        self.assertEqual(self.done.returncode, 0, self.done.stderr)
        return self.summary(out)

    def summary(self, out):
        return json.loads((self.folder / out / "summary.json").read_bytes())

    def plant(self, *options):
        self.succeed("run", "flow.yaml", "mapped", *options)

    def fit(self, *options, out="fit", to="mapped/thickness.tif"):
        return self.succeed("fit", "flow.yaml", out, "--to", to, *options)

    def assert_same_fit(self, out, other):
        for name in ("fitted.yaml", "picture.png"):
            one, two = ((self.folder / each / name).read_bytes() for each in (out, other))
            self.assertTrue(one == two, name)
        self.assertEqual(self.summary(out)["history"], self.summary(other)["history"])


class Planted(FitCase):
    def test_one_value_is_found_again(self):
        self.plant(f"--set={COOLING}=9")
        summary = self.fit("--vary", COOLING, "--runs=65", to="mapped/outline.geojson")
        self.assertAlmostEqual(summary["values"][0]["value"] / 9, 1, delta=0.15)
        self.assertLess(summary["start_fitness"], 0.9)
        self.assertGreater(summary["fitness"], 0.97)
        self.assertEqual((summary["steps"], summary["warnings"]), (65, []))
        for text in (self.done.stdout, summary["note"]):
            self.assertIn("a fit, not a forecast", text)

    def test_the_default_values_match_a_flow_and_run_again(self):
        self.plant(f"--set={COOLING}=6", "--set=parameters.vent_critical_height=3")
        summary = self.fit("--runs=97")
        self.assertEqual(len(summary["values"]), 5)
        self.assertLess(summary["start_fitness"], 0.85)
        self.assertGreater(summary["fitness"], 0.95)
        self.assertEqual(summary["history"], sorted(summary["history"]))
        self.assertEqual(summary["history"][-1], summary["fitness"])
        again = self.succeed("run", "fit/fitted.yaml", "again")
        self.assertEqual((again["fitness"], again["warnings"]), (summary["fitness"], []))

    def test_a_dam_that_comes_later_is_part_of_every_run(self):
        self.plant(DAM)
        summary = self.fit(DAM, "--runs=5")
        self.assertEqual((summary["start_fitness"], summary["fitness"]), (1, 1))
        self.assertEqual(summary["history"], [1])
        self.assertIn("no run did better", self.done.stderr)

    def test_bounds_hold_against_the_start_and_the_truth(self):
        self.plant()
        (value,) = self.fit(f"--vary={COOLING}=20..30", "--runs=17")["values"]
        self.assertEqual((value["start"], value["bounds"]), (2.8, [20, 30]))
        self.assertTrue(20 <= value["value"] <= 30)

    def test_a_fit_resumes_to_the_same_end_and_a_seed_changes_it(self):
        self.plant(f"--set={COOLING}=9")
        self.fit("--runs=25")
        shutil.copytree(self.folder / "fit", self.folder / "cut")
        journal = self.folder / "cut/journal.bin"
        os.truncate(journal, journal.stat().st_size // 2)
        resume = ["fit", "flow.yaml", "--to=mapped/thickness.tif", "--out=cut", "--resume"]
        self.assert_refused([*resume, "--runs=25", "--seed=1"], ["has changed"])
        self.assertEqual(self.fit("--runs=25", "--resume", out="cut")["jobs"]["resumed"], 12)
        self.assert_same_fit("fit", "cut")
        other = self.fit("--runs=25", "--seed=1", out="other")
        self.assertNotEqual(other["values"], self.summary("fit")["values"])


class Ranks(FitCase):
    def test_three_ranks_find_what_one_does(self):
        self.plant(f"--set={COOLING}=9")
        self.fit("--runs=25")
        options = ["--to=mapped/thickness.tif", "--runs=25", "--out=ranks"]
        done = mpirun(*[[self.folder, "fit", "flow.yaml", *options]] * 3)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assert_same_fit("fit", "ranks")
        self.assertGreater(sum(self.summary("ranks")["jobs"]["by_rank"][1:]), 0)


@unittest.skipUnless(ETNA.exists(), "SURFSIM_DATA does not name a folder with etna-2006/")
class Etna(FitCase):
    def test_a_short_fit_passes_the_reference(self):
        options = ["--set=precision=single", f"--vary={COOLING}=2..10", "--runs=7"]
        summary = self.succeed("fit", ETNA, "fit", *options)
        self.assertAlmostEqual(summary["start_fitness"], 0.725, delta=0.01)
        self.assertGreater(summary["fitness"], 0.74)


class BadInput(FitCase):
    def test_each_mistake_is_named(self):
        header = "ncols {}\nnrows {}\nxllcorner 0\nyllcorner 0\ncellsize 10\n"
        self.write(header.format(200, 120) + "1 " * 24000, "all.asc")
        self.write(header.format(200, 120) + "0 " * 24000, "none.asc")
        self.write(header.format(2, 1) + "1 1", "small.asc")
        to, heights = "--to=all.asc", "--vary=parameters.vent_critical_height"
        for options, part in [
            ([], "needs a mapped flow"),
            (["--to=absent.tif"], "absent.tif"),
            (["--to=none.asc"], "covers no cell"),
            (["--to=small.asc"], "small.asc"),
            ([to, "--runs=1"], "2 to 1000000 runs"),
            ([to, "--runs=many"], "--runs needs a whole number"),
            ([to, "--seed=-1"], "--seed needs"),
            ([to, "--vary=parameters.coolling"], "cannot vary parameters.coolling"),
            ([to, "--vary=parameters.time_step"], "not the time step"),
            ([to, "--vary=vents.1.rate.peak"], "surfsim sweep"),
            ([to, f"--vary={COOLING}=5..2"], "LOW < HIGH"),
            ([to, f"--vary={COOLING}", f"--vary={COOLING}=1..2"], "already varied"),
            ([to, f"--vary={COOLING}", f"--set={COOLING}=0", "--set=end=1d"], "a start above 0"),
            ([to, "--vary=parameters.vent_relaxation=2..3"], "between 0 and 1"),
            ([to, f"{heights}=50..60"], "stiffens as it cools"),
        ]:
            with self.subTest(part):
                self.assert_refused(["fit", "flow.yaml", "--out=out", *options], [part])
        hazard = ["fit", EXAMPLES / "lava/hazard.yaml", "--out=out", to]
        self.assert_refused(hazard, ["cannot be fitted"])


if __name__ == "__main__":
    unittest.main()
