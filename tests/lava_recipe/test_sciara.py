"""Projects of the SCIARA-fv2 program."""

import array
import gzip
import os
import unittest
from pathlib import Path

from valley import ValleyCase, grid_text, place

STEM = "run_000000000000"
CFG = """\
maximum_steps_(0_for_loop) \t0
stopping_threshold_(height)\t0.0
refreshing_step\t0
thickness_visual_threshold\t0.0
Pclock\t60.0
PTsol\t1140.0
PTvent\t1350.0
Pr(Tsol)\t0.4
Pr(Tvent)\t0.9
Phc(Tsol)\t30.0
Phc(Tvent)\t1.2
Pcool\t3.5
Prho\t2500.0
Pepsilon\t0.8
Psigma\t5.67E-08
Pcv\t1100
algorithm\tMIN"""
PARAMETERS = {
    "time_step": "60 s",
    "solid_temperature": "1140 K",
    "vent_temperature": "1350 K",
    "solid_relaxation": 0.4,
    "vent_relaxation": 0.9,
    "solid_critical_height": 30,
    "vent_critical_height": 1.2,
    "cooling": 3.5,
    "density": 2500,
    "emissivity": 0.8,
    "stefan_boltzmann": 5.67e-8,
    "specific_heat": 1100,
    "clock_offset_steps": 1,
}
SECOND_TABLE = "[VENT_ID]\n7\n[EMISSION_RATE]\n0.25\n"
RATES = f"[TIME]\n3600\n[VENT_ID]\n1\n[EMISSION_RATE]\n1\n0.5\n{SECOND_TABLE}[END]"
IDS = {(5, 10): 1, (6, 12): 1, (9, 8): 7}
ETNA = Path(os.environ.get("SURFSIM_DATA", "")) / "etna-2006"


class Sciara(ValleyCase):
    def project(self, cfg=CFG, rates=RATES, stem=STEM, ending="asc"):
        for name, text in [
            (f"_Morphology.{ending}", grid_text()),
            (f"_Vents.{ending}", grid_text(lambda *cell: IDS.get(cell, 0))),
            ("_EmissionRate.txt", rates),
            (".cfg", cfg),
        ]:
            self.write(text.replace("\n", "\r\n"), f"project/{stem}{name}")
        return f"project/{stem}.cfg"

    def test_a_project_is_the_recipe_with_its_clock_a_step_ahead(self):
        flow = self.run_file(self.project(ending="stt"))
        self.assertEqual(flow.warnings, [])
        self.assertAlmostEqual(flow.volume["emitted"], 2 * (5400 - 60) + 0.25 * (3600 - 60))
        steps = {1: [1, 0.5], 7: [0.25]}
        vents = [
            {"at": place(*c), "rate": {"steps": steps[i], "every": "1 h"}} for c, i in IDS.items()
        ]
        self.assertEqual(flow.grid(), self.flow(vents=vents, parameters=PARAMETERS).grid())

    def test_steps_and_precision_can_be_set(self):
        flow = self.run_file(self.project(), "steps=10", "precision=single")
        self.assertEqual((flow.summary["steps"], flow.summary["precision"]), (10, "single"))
        self.assertAlmostEqual(flow.volume["on_map"], 2.25 * 600, delta=0.01)

    def test_a_saved_state_goes_on_as_its_warning_says(self):
        stem = "run_000000000100"
        for name, value in [
            ("Thickness", 2),
            ("Temperature", 1300),
            ("SolidifiedLavaThickness", 1),
        ]:
            grid = grid_text(lambda *cell, value=value: value * (cell == (8, 10)))
            self.write(grid, f"project/{stem}_{name}.asc")
        cfg = self.project(CFG.replace("loop) \t0", "loop) \t500"), stem=stem)
        offset = "parameters.clock_offset_steps=101"
        flow = self.run_file(cfg, offset)
        self.assertIn(offset, flow.warnings[0])
        self.assertIn("500 steps is ignored", flow.warnings[1])
        self.assertAlmostEqual(flow.volume["solid"], 300 + 2 * 0.5 * 19 * 60)

    def test_mistakes_are_named(self):
        for files, part in [
            ({"rates": RATES.replace(SECOND_TABLE, "")}, "vent 7 has no rates"),
            ({"rates": RATES.replace("0.25\n", "")}, "Rate.txt:9: vent 7 has no rates"),
            ({"rates": RATES.replace("0.5", "-0.5")}, "Rate.txt:7: a rate is"),
            ({"rates": RATES.replace("\n7\n", "\n8\n")}, "holds the id 8"),
            ({"rates": RATES.replace("[END]", "")}, "the file ends where it needs"),
            ({"cfg": CFG.replace("Pcool\t3.5\n", "")}, "without Pcool"),
            ({"cfg": CFG.replace("3.5", "3,500")}, ".cfg:12: the ',' in 3,500 could mark"),
            ({"ending": "txt", "stem": "other"}, "other_Morphology.asc"),
        ]:
            with self.subTest(part):
                self.assert_refused(["run", self.project(**files), "--out", "out"], [part])

    @unittest.skipUnless(ETNA.is_dir(), "SURFSIM_DATA has no etna-2006")
    def test_etna_equals_the_reference_after_1000_steps(self):
        flow = self.run_file(ETNA.resolve() / "2006_000000000000.cfg", "steps=1000")
        self.assertEqual((flow.warnings, flow.summary["mapped_flow"]["covered_cells"]), ([], 6585))
        self.gdal("gdal_translate -of ENVI out/1/thickness.tif cells.raw")
        found = array.array("d", (self.folder / "cells.raw").read_bytes())
        liquid, solid = (
            gzip.decompress(next(ETNA.glob(f"expected/2006_*01000_{name}.*")).read_bytes()).split()[
                12:
            ]
            for name in ("Thickness", "SolidifiedLavaThickness")
        )
        cells = zip(found, liquid, solid, strict=True)
        self.assertLess(max(abs(ours - float(h) - float(s)) for ours, h, s in cells), 1e-6)


if __name__ == "__main__":
    unittest.main()
