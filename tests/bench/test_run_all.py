"""The command that runs all benchmarks, on a build folder of stand-ins. Nothing is timed."""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from dataclasses import asdict
from pathlib import Path

from catalogue import BENCHMARKS
from limits.model import Floor, Work, floor
from rows import Command, Row
from table import figure

BENCH = Path(__file__).resolve().parents[2] / "bench"
RATES = {
    "float32_per_s": 8,
    "float64_per_s": 4,
    "int32_per_s": 16,
    "divide32_per_s": 2,
    "divide64_per_s": 1,
    "scattered_per_s": 5,
    "streams": [{"bytes": 10, "bytes_per_s": 100}, {"bytes": 1000, "bytes_per_s": 10}],
}


class Limits(unittest.TestCase):
    def test_the_busiest_part_sets_the_floor(self):
        for work, expected in [
            (Work("", 100, 1, float32=8, float64=8, int32=16, divide64=3), Floor(4, "arithmetic")),
            (Work("", 100, 1, float32=8, divide32=2, divide64=3), Floor(4, "division")),
            (Work("", 100, 1, scattered=10), Floor(2, "scattered reads")),
            (Work("", 100, 1), Floor(1, "memory")),
            (Work("", 100, 999), Floor(1, "memory")),
            (Work("", 100, 5000, scattered=10), Floor(10, "memory")),
        ]:
            self.assertEqual(floor(work, RATES), expected)

    def test_figures_keep_three_digits(self):
        shown = [figure(value) for value in (0.0012345, 0.9996, 12.34, 999.7, 12345)]
        self.assertEqual(shown, ["0.00123", "1.00", "12.3", "1,000", "12,300"])


class Catalogue(unittest.TestCase):
    def test_it_names_every_program_and_script(self):
        built = re.findall(r"executable\(\s*'(\w+)'", (BENCH / "meson.build").read_text())
        scripts = [*BENCH.rglob("*.sh")]
        scripts += [path for path in BENCH.glob("*.py") if "__main__" in path.read_text()]
        names = {*built, *(str(path.relative_to(BENCH)) for path in scripts)}
        run_by_others = {"run_all.py", "bench_tree", *(n for n in names if n.endswith("_peer.py"))}
        listed = {benchmark.command.split()[0] for benchmark in BENCHMARKS}
        self.assertEqual(listed, names - run_by_others)


class RunAll(unittest.TestCase):
    def setUp(self):
        self.build = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" a {b}")))
        (self.build / "bench").mkdir()
        (self.build / "surfsim").touch()
        self.stand_in("bench_machine", f"echo '{json.dumps(RATES)}'")

    def stand_in(self, name, script):
        path = self.build / "bench" / name
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def record_row(self, target):
        work, whole = Work("", 0, 0, float32=4), Command(2.5, 7, 31, 100, 200, 50)
        row = asdict(Row("A case", target, work, "A peer", 2, 30, whole))
        self.stand_in("bench_pass", f"echo '{json.dumps(row)}' >>\"$BENCH_ROWS\"")

    def run_all(self, *arguments):
        command = [sys.executable, "-B", BENCH / "run_all.py", "--build", self.build, *arguments]
        bare = {"PATH": os.environ["PATH"]}
        return subprocess.run(command, env=bare, capture_output=True, text=True, check=False)

    def test_a_row_reaches_the_table_and_the_json(self):
        self.record_row(target=10)
        ran = self.run_all("machine", "passes")
        self.assertEqual(ran.returncode, 0, ran.stderr)
        lines = re.sub(" +", " ", ran.stdout).splitlines()
        self.assertIn("| A case | 2.00 | A peer | 30.0 | 15.0 | 10 | 25 % of arithmetic |", lines)
        self.assertIn("| A case | 2.50 | 0.50 | 7.00 | 31.00 | 100 | 200 | 50 |", lines)
        (row,) = json.loads((self.build / "bench-results/results.json").read_bytes())["rows"]
        self.assertEqual((row["ratio"], row["share_of_limit"]), (15, 0.25))

    def test_a_later_run_replaces_only_its_own_rows(self):
        self.record_row(target=20)
        missed = self.run_all("passes")
        self.assertEqual(missed.returncode, 1)
        self.assertIn("20, missed", missed.stdout)
        self.record_row(target=10)
        self.run_all("passes")
        (row,) = json.loads(self.run_all("machine", "--json").stdout)["rows"]
        self.assertEqual((row["target"], row["share_of_limit"]), (10, 0.25))

    def test_a_failure_stops_no_other_benchmark(self):
        self.stand_in("bench_pass", "echo The answers differ; exit 1")
        self.stand_in("mesh", "true")
        ran = self.run_all("passes", "wet-trees", "mesh", "--json")
        outcomes = json.loads(ran.stdout)["benchmarks"]
        passed = {name: outcome["passed"] for name, outcome in outcomes.items()}
        self.assertEqual(passed, {"passes": False, "wet-trees": False, "mesh": True})
        self.assertEqual(outcomes["passes"]["output"], "The answers differ\n")
        self.assertEqual(ran.returncode, 1)

    def test_a_missing_peer_is_named(self):
        ran = self.run_all("peers")
        self.assertIn("lava: skipped; set SCIARA_REFERENCE and SURFSIM_DATA", ran.stderr)
        self.assertRegex(ran.stdout, r"\| lava +\| not run")

    def test_an_unknown_name_lists_the_known_ones(self):
        ran = self.run_all("larva")
        self.assertEqual(ran.returncode, 2)
        self.assertRegex(ran.stderr, "no 'larva'; choose from peers, .* lava,")


if __name__ == "__main__":
    unittest.main()
