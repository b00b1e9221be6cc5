"""surfsim devices --test, on the real driver and on one that plays faults."""

import os
import re
import subprocess
import unittest

from harness import ToolCase

CASES = ["wet", "bosch", "lava-single", "lava-double", "tectonics", "tree", "pass"]


def verdicts(report):
    return re.findall(r"^  (\S+) +(ok|FAILED|skipped)\b", report, re.MULTILINE)


def digests(report):
    return re.findall(r"digest (\w{16})", report)


class SelfTest(ToolCase):
    def play(self, fault, *arguments, status=1, env=None):
        done = subprocess.run(
            [os.environ["FAULTY_SURFSIM"], "devices", "--test", *arguments],
            env={**os.environ, "DRIVER_FAULT": fault, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout

    def test_every_case_passes_and_the_report_says_where(self):
        env = {"SURFSIM_KERNELS": "cpu", "POCL_UNUSED": "/home/someone"}
        done = self.surfsim("devices", "--test", "--device=cpu", env=env)
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertEqual(verdicts(done.stdout), [(case, "ok") for case in CASES])
        self.assertEqual(len(set(digests(done.stdout))), len(CASES))
        for part in [self.surfsim("--version").stdout.strip(), os.uname().release, "\ndriver  "]:
            self.assertIn(part, done.stdout)
        self.assertIn("cpu form", done.stdout)
        self.assertNotIn("someone", done.stdout)
        self.assertTrue(done.stdout.endswith("\n7 passed, 0 failed, 0 skipped\n"))

    def test_every_device_is_tested(self):
        env = {"POCL_DEVICES": "basic pthread"}
        count = len(re.findall(r"^[cg]pu:", self.surfsim("devices", env=env).stdout, re.MULTILINE))
        report = self.play("refuse", "--case=tree", env=env)
        self.assertEqual(verdicts(report), [("tree", "FAILED")] * count)

    def test_a_driver_that_drops_work_gives_a_wrong_answer(self):
        for case, fault in {
            "wet": "lost-rows",
            "bosch": "erode",
            "lava-single": "paint_tiles",
            "tectonics": "paint_elements",
            "tree": "nearest",
            "pass": "bsp_SUM_int_scan",
        }.items():
            with self.subTest(case):
                report = self.play(fault, "--case", case, "--device=cpu")
                self.assertEqual(verdicts(report), [(case, "FAILED")])
                self.assertIn("WRONG", report)

    def test_one_bit_that_does_not_repeat_fails(self):
        report = self.play("unsteady", "--case=wet", "--device=cpu")
        self.assertIn("A second run gave other bits", report)
        self.assertNotIn("WRONG", report)

    def test_without_double_precision_a_case_is_skipped_with_the_reason(self):
        for case in ("lava-double", "tectonics"):
            report = self.play("no-double", "--case", case, "--device=cpu", status=0)
            self.assertRegex(report, r"skipped\n.*no double precision")

    def test_the_report_outlives_a_crash_in_every_case(self):
        report = self.play("crash", "--device=cpu")
        self.assertEqual(verdicts(report), [(case, "FAILED") for case in CASES])
        self.assertEqual(report.count("It crashed (Killed) in the first run."), len(CASES))
        self.assertEqual(report.count("| chatter 4999\n    | the driver's last words"), len(CASES))
        self.assertLess(len(report), 40000)

    def test_other_ways_of_a_driver_to_fail(self):
        for fault, part in {
            "refuse": "not today",
            "exit": "It exited in the first run.",
            "crash-in-closing": "It crashed (Killed) while closing.",
            "crash-in-search": "FAILED: the search for devices crashed",
        }.items():
            with self.subTest(fault):
                self.assertIn(part, self.play(fault, "--case=lava-single"))
        report = self.play("hang", "--case=tree", "--time-limit=3s")
        self.assertIn("ran past the time limit of 3 s", report)

    def test_mistakes(self):
        for arguments, *parts in [
            (["--device=cpu"], "go with --test"),
            (["--test", "--device=abacus"], "abacus", "cpu:0"),
            (["--test", "--case=lava"], 'no case "lava"', ", ".join(CASES)),
            (["--test", "--time-limit=0"], "above 0"),
            (["--test", "--time-limit=5"], "in s, min, h or d"),
        ]:
            with self.subTest(arguments):
                self.assert_refused(["devices", *arguments], parts)
        (self.folder / "vendors").mkdir()
        env = {"OCL_ICD_VENDORS": str(self.folder / "vendors")}
        self.assert_refused(["devices", "--test"], ["pocl"], env)


if __name__ == "__main__":
    unittest.main()
