"""`surfsim sweep` on the real simulators."""

import csv
import json
import unittest

from harness import PIT, ToolCase

COARSE = "wafer.resolution=2"
TIMES = "--vary=steps.2.time=4..8:4min"


class Sweep(ToolCase):
    def sweep(self, *options, recipe=None, status=0):
        recipe = recipe or [self.write(PIT), "--set", COARSE]
        done = self.surfsim("sweep", *recipe, "--out=swept", *options)
        self.assertEqual(done.returncode, status, done.stderr)
        self.stderr, self.out = done.stderr, self.folder / "swept"
        self.summary = json.loads((self.out / "summary.json").read_text(encoding="utf-8"))
        with (self.out / "results.csv").open(encoding="utf-8", newline="") as table:
            return list(csv.DictReader(table))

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
        self.sweep(TIMES, "--keep-files")
        run = self.run_recipe("pit.yaml", COARSE, "steps.2.time=8 min")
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


if __name__ == "__main__":
    unittest.main()
