"""What `surfsim calibrate` prints, and its exit status."""

import unittest

from harness import ToolCase

RATES = "plane,rate\n100,0.539\n110,0.87\n111,0.009\n221,0.322\n15 1 1,0.58\n"


class Calibrate(ToolCase):
    def test_each_plane_is_listed_with_its_simulated_rate(self):
        done = self.surfsim("calibrate", self.write(RATES, "rates.csv"), "--out=bath.yaml")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        lines = (line.split(")") for line in done.stdout.splitlines() if line.startswith("("))
        rows = {plane[1:]: [float(n) for n in rest.split()[:3]] for plane, rest in lines}
        self.assertEqual(list(rows), ["100", "110", "111", "221", "15 1 1"])
        self.assertEqual(rows["110"], [0.87, 0.87, 0])
        # The model cannot hold (221) below 0.47 of (110), and must say so.
        measured, simulated, error_percent = rows["221"]
        self.assertEqual(measured, 0.322)
        self.assertAlmostEqual(simulated, 0.47 * 0.87, delta=0.01)
        self.assertAlmostEqual(error_percent, 100 * (simulated / measured - 1), delta=0.1)

    def test_a_poor_fit_warns(self):
        rates = self.write(RATES.replace("0.322", "0.0322"), "rates.csv")
        done = self.surfsim("calibrate", rates, "--out", "bath.yaml")
        self.assertEqual(done.returncode, 0)
        self.assertIn("largest errors", done.stderr)

    def test_bad_input_exits_with_2_and_writes_nothing(self):
        self.write(RATES, "rates.csv")
        self.write(RATES + "311,-1\n", "bad.csv")
        for arguments, cause in [
            (["bad.csv", "--out", "bath.yaml"], "bad.csv:7: the rate is -1"),
            (["absent.csv", "--out", "bath.yaml"], "absent.csv"),
            (["rates.csv", "--out"], "needs --out"),
            (["rates.csv", "bath.yaml"], "takes one table"),
            (["rates.csv", "--output", "bath.yaml"], "unknown option --output"),
            (["rates.csv", "--out", "./rates.csv"], "would overwrite"),
        ]:
            with self.subTest(cause):
                done = self.surfsim("calibrate", *arguments)
                self.assertEqual(done.returncode, 2)
                self.assertIn(cause, done.stderr)
        self.assertEqual((self.folder / "rates.csv").read_text(), RATES)
        self.assertFalse((self.folder / "bath.yaml").exists())


if __name__ == "__main__":
    unittest.main()
