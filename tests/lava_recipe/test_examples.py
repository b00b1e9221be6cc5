"""The lava examples run, and make what their comments say."""

import gzip
import os
import re
import runpy
import subprocess
import unittest

from harness import EXAMPLES
from valley import ValleyCase


class Examples(ValleyCase):
    def test_the_dam_turns_the_lava_into_the_northern_valley(self):
        for overrides, is_north in ([], True), (["barriers="], False):
            flow = self.run_file(EXAMPLES / "lava/diversion.yaml", *overrides)
            self.assertEqual(flow.warnings, [])
            self.assertAlmostEqual(flow.volume["solid"], 2e5, delta=1e-6)
            far = {row < 50 for column, row in flow.cells(columns=200) if column > 120}
            self.assertEqual(far, {is_north})

    def test_the_terrain_is_that_of_its_formula(self):
        made = runpy.run_path(str(EXAMPLES / "lava/make_terrain.py"))["grid_text"]()
        self.assertTrue(
            gzip.decompress((EXAMPLES / "lava/flank.asc.gz").read_bytes()) == made.encode()
        )

    def test_the_dam_of_the_c_program_holds(self):
        printed = subprocess.check_output([os.environ["LAVA_FLOW"]], encoding="utf-8")
        free, held = map(int, re.findall(r"86400 m³ of lava get to x = (\d+) m", printed))
        self.assertEqual(held, 400)
        self.assertGreater(free, 600)


if __name__ == "__main__":
    unittest.main()
