"""`surfsim sweep` on the real simulators."""

import csv
import json
import re
import unittest

from harness import EXAMPLES, PIT, ToolCase, on_threads
from ranks import mpirun

COARSE = "wafer.resolution=2"
PLAIN = "output.cutaway=false"
TIMES = "--vary=steps.2.time=4..8:4min"
DAM = [EXAMPLES / "lava/diversion.yaml", "--set=end=1d"]
HEIGHTS = "--vary=barriers.1.height=0..20:4"


class SweepCase(ToolCase):
    def sweep(self, *options, recipe=None, status=0, env=None):
        recipe = recipe or [self.write(PIT), "--set", COARSE]
        done = self.surfsim("sweep", *recipe, "--out=swept", *options, env=env)
        self.assertEqual(done.returncode, status, done.stderr)
        self.stderr, self.out = done.stderr, self.folder / "swept"
        self.summary = json.loads((self.out / "summary.json").read_text(encoding="utf-8"))
        with (self.out / "results.csv").open(encoding="utf-8", newline="") as table:
            return list(csv.DictReader(table))


class Wafer(SweepCase):
    def test_each_row_is_what_a_run_gives(self):
        rows = self.sweep(TIMES, "--vary=wafer.orientation=[1,0,0],[1,1,0]")
        self.assertEqual(
            [list(row.values())[:4] for row in rows],
            [
                ["1", "4 min", "[1,0,0]", "ok"],
                ["2", "4 min", "[1,1,0]", "ok"],
                ["3", "8 min", "[1,0,0]", "ok"],
                ["4", "8 min", "[1,1,0]", "ok"],
            ],
        )
        self.assertEqual(len({row["openings.1.depth_um"] for row in rows}), 4)
        run = self.run_recipe("pit.yaml", COARSE, "steps.2.time=8min", "wafer.orientation=[1,1,0]")
        pit = run.summary["openings"][0]
        self.assertEqual(float(rows[3]["openings.1.depth_um"]), pit["depth_um"])
        self.assertEqual(float(rows[3]["openings.1.floor_size_um.2"]), pit["floor_size_um"][1])
        self.assertEqual(
            sorted(path.name for path in self.out.iterdir()),
            ["journal.bin", "results.csv", "summary.json"],
        )

    def test_files_are_kept_on_request(self):
        self.sweep(TIMES, "--keep-files", f"--set={PLAIN}")
        run = self.run_recipe("pit.yaml", COARSE, PLAIN, "steps.2.time=8 min", cutaway=None)
        case = self.out / "cases/2"
        for name in run.summary["files"]:
            self.assertEqual((case / name).read_bytes(), (run.folder / name).read_bytes(), name)
        summary = json.loads((case / "summary.json").read_text(encoding="utf-8"))
        self.assertEqual(summary["overrides"], run.summary["overrides"])

    def test_a_failed_case_loses_no_other(self):
        rows = self.sweep("--vary=steps.1.thickness=1,5000,2", status=2)
        self.assertEqual([row["status"] for row in rows], ["ok", "failed", "ok"])
        self.assertIn("a film has at most", rows[1]["message"])
        self.assertEqual([bool(row["openings.1.depth_um"]) for row in rows], [True, False, True])
        self.assertIn("1 of 3 cases failed", self.stderr)
        self.assertIn("case 2 (steps.1.thickness=5000)", self.stderr)
        self.assertEqual(self.summary["failed"], 1)

    def test_every_case_is_checked_first(self):
        for options, part in [
            (["--vary=steps.2.time=1min,2min,3"], 'case 3 (steps.2.time=3): time is "3"'),
            (["--vary=steps.2.tim=1min"], 'did you mean "time"'),
            ([TIMES, "--vary=steps.2.etchant=KOH,absent.yaml"], "case 2 "),
            ([], "as in --vary"),
        ]:
            self.assert_refused(["sweep", self.write(PIT), "--out=out", *options], [part])

    def test_resuming_repeats_nothing_and_refuses_other_values(self):
        rows = self.sweep(TIMES)
        (self.out / "results.csv").unlink()
        self.assertEqual(self.sweep(TIMES, "--resume"), rows)
        self.assertEqual(self.summary["jobs"]["resumed"], 2)
        other = ["--set", COARSE, "--vary=steps.2.time=4min,9min", "--resume", "--out=swept"]
        self.assert_refused(["sweep", "pit.yaml", *other], ["journal.bin"])


class Lava(SweepCase):
    def test_flows_run_side_by_side_and_each_is_what_a_run_gives(self):
        threads = on_threads(3)
        # Intel's runtime counts the machine's cores, whatever it is told.
        listed = self.surfsim("devices", env=threads).stdout
        cores = int(re.search(r"cpu:0.*\n +(\d+) compute units", listed)[1])
        rows = self.sweep(HEIGHTS, "--device=cpu", recipe=DAM, env=threads)
        (device,) = self.summary["jobs"]["by_device"]
        self.assertEqual((device["workers"], device["jobs"]), (min(cores, 6), 6))
        self.assertNotEqual(rows[0]["run_out_m"], rows[5]["run_out_m"])
        self.surfsim("run", *DAM, "--device=cpu", "--out=one")
        run = json.loads((self.folder / "one/summary.json").read_bytes())
        for figure in ("steps", "covered_cells", "run_out_m", "max_thickness_m"):
            self.assertEqual(float(rows[5][figure]), run[figure])

    def test_hazard_maps_keep_their_files(self):
        recipe = [EXAMPLES / "lava/hazard.yaml", "--set=vents.1=", "--set=classes.2="]
        rows = self.sweep("--vary=classes.1.rate.volume=0.01Mm3,0.03Mm3", recipe=recipe)
        self.assertLess(*(float(row["expected_area_m2"]) for row in rows))
        self.assertEqual([name for name in rows[0] if name.startswith("jobs")], [])
        self.assertTrue((self.out / "cases/2/probability.tif").exists())


class Ranks(SweepCase):
    def test_three_ranks_write_the_table_of_one(self):
        self.sweep(HEIGHTS, recipe=DAM)
        done = mpirun(*[[self.folder, "sweep", *DAM, HEIGHTS, "--out=ranks"]] * 3)
        self.assertEqual(done.returncode, 0, done.stderr)
        alone, shared = (self.folder / out / "results.csv" for out in ("swept", "ranks"))
        self.assertEqual(alone.read_bytes(), shared.read_bytes())
        jobs = json.loads((self.folder / "ranks/summary.json").read_bytes())["jobs"]
        self.assertGreater(sum(jobs["by_rank"][1:]), 0)


if __name__ == "__main__":
    unittest.main()
