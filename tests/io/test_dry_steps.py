"""The recipe's Bosch step, plain etches, deposits and slices."""

import unittest

from harness import ToolCase

TRENCH = """\
model: wafer
wafer:
  window: [0, 0, 8, 40]
  slice: {y: 10}
  thickness: 10
  resolution: 0.1
steps:
  - mask: {polygons: [[[2, 0], [6, 0], [6, 40], [2, 40]]], material: resist, thickness: 0.6}
"""
FIGURES = TRENCH + "  - bosch: {cycles: 5, depth_per_cycle: 0.3}\n"
PHASES = (
    TRENCH
    + """\
  - bosch:
      cycles: 5
      phases:
        - passivate: {time: 4 s, neutral: 0.0025, ion: 0, sticking: 0.01}
        - etch:
            time: 7 s
            rates:
              film: {neutral: 0.001, ion: 0.004, sticking: 0.02}
              silicon: {neutral: 0.054, ion: 0.006, sticking: 0.2}
              resist: {neutral: 0.0002, ion: 0.0006, sticking: 0.02}
"""
)
OPEN_FIELD = "steps.1.polygons=[[[-1, 0], [9, 0], [9, 40], [-1, 40]]]"
ETCH = "steps.2.phases.2"

# What to replace in the recipe, with what, and the parts of the message.
PHASE_MISTAKES = [
    ("cycles: 5", "cycles: 0", 'dry.yaml:10: cycles is "0"; it must be above 0'),
    ("cycles: 5", "cycles: 2.5", "dry.yaml:10:", "a whole number"),
    ("cycles: 5", "cycles: {from: 1, to: 5}", "dry.yaml:10: cycles is a map"),
    ("cycles: 5", "seed: 1", 'dry.yaml:9: bosch needs the key "cycles"'),
    ("cycles: 5", "cycles: 5\n      undercut: 0.1", 'dry.yaml:11: bosch gives both "phases" and'),
    ("sticking: 0.2", "sticking: 1.2", 'dry.yaml:17: sticking is "1.2"; it must be from 0 to 1'),
    ("sticking: 0.01", "sticking: -0.01", "dry.yaml:12:", "from 0 to 1"),
    ("sticking: 0.2", "sticking: {from: 0.2, to: 2}", 'dry.yaml:17: sticking is "2"'),
    ("neutral: 0.054", "neutral: -1", "dry.yaml:17:", "0 or more"),
    ("neutral: 0.054", "neutral: 3 um", "dry.yaml:17:", "um/min"),
    ("time: 7 s", "time: {from: 7 s}", 'dry.yaml:14: time needs the key "to"'),
    ("time: 7 s", "time: {from: 7 s, to: 9}", "dry.yaml:14:", "with its unit"),
    ("time: 7 s", "time: {from: 7 s, too: 9 s}", "dry.yaml:14:", 'did you mean "to"?'),
    ("resist: {", "resit: {", "dry.yaml:15: there are no rates for resist"),
    ("silicon: {", "Si: {", "dry.yaml:15: there are no rates for silicon"),
    ("film: {", "polymer: {", "dry.yaml:15: there are no rates for film"),
    ("film: {", "Resist: {", "dry.yaml:18:", "was already given"),
    ("material: resist", "material: film", "dry.yaml:15:", "another name"),
    ("- etch:", "- etching:", "dry.yaml:13:", 'did you mean "etch"?'),
    ("- passivate: {", "- {", "dry.yaml:12: a phase must look like"),
    (
        "thickness: 10",
        "layers: [{material: oxide, depth: 5, thickness: 1}]",
        "dry.yaml:15: there are no rates for oxide",
    ),
]
DEPTH = "depth_per_cycle: 0.3"
STEP = "bosch: {cycles: 5, depth_per_cycle: 0.3}"
FIGURE_MISTAKES = [
    (DEPTH, "undercut: 0.4", "dry.yaml:9: undercut is 0.4 µm; it must be at most"),
    (DEPTH, "undercut: 0.2, depth_per_cycle: {from: 0.3, to: 0.1}", "here 0.1 µm"),
    (DEPTH, "selectivity: 0", "dry.yaml:9:", "above 0, or inf"),
    (DEPTH, "selectivity: {from: 50, to: inf}", "finite at both ends"),
    (DEPTH, "selectivity: {oxide: 200}", "dry.yaml:9: there are no rates for resist"),
    (DEPTH, "selectivity: {}", "dry.yaml:9: there are no rates for resist"),
    (DEPTH, "selectivity: {resist: 75, silicon: 1}", "silicon has none"),
    (DEPTH, "ion_exponent: 0.5", "dry.yaml:9:", "1 or more"),
    (DEPTH, "rays: 40", "dry.yaml:9: rays is 40; it must be a multiple of 16"),
    (DEPTH, "side: both", "dry.yaml:9:", "top or bottom"),
    (DEPTH, "transport: quick", "reemission, direct or solid_angle"),
    (DEPTH, "snapshots: 2 min", "a number of cycles"),
    (DEPTH, "phases: []", "at least one etch"),
    ("cycles: 5", "cycles: 5000, snapshots: 2", "the limit is 1000"),
    ("material: resist", "material: oxide", "dry.yaml:9: there are no rates for oxide"),
    ("resolution: 0.1", "resolution: 0.01 nm", "dry.yaml:6:"),
    ("{y: 10}", "{y: 50}", "dry.yaml:4: the slice is at y = 50; it must lie in the window"),
    ("{y: 10}", "{x: 1, y: 1}", 'dry.yaml:4: slice gives both "x" and "y"'),
    (STEP, "isotropic_etch: {rates: {resist: 1}, time: 1 s}", "dry.yaml:9:", "with its unit"),
    (STEP, "isotropic_etch: {rates: {resist: 0}, time: 1 s}", "rates etches nothing"),
    (STEP, "isotropic_etch: {material: oxide, depth: 1}", "at this step: silicon, resist"),
    (STEP, "isotropic_etch: {material: resist, time: 1 s}", 'a time needs "rates"'),
    (STEP, "isotropic_etch: {material: resist}", "one of the keys time, depth"),
    (STEP, "isotropic_etch: {ion_exponent: 9}", 'unknown key "ion_exponent"'),
    (STEP, "directional_etch: {depth: 1}", "one of the keys rates, material"),
    (STEP, "directional_etch: {material: resist, depth: 1, side: both}", "top or bottom"),
    (STEP, "deposit: {material: oxide}", 'dry.yaml:9: deposit needs the key "thickness"'),
    (STEP, "deposit: {material: silicon, thickness: 1}", "other than silicon"),
    (STEP, f"{STEP}\n  - deposit: {{material: oxide, thickness: 200}}", "dry.yaml:10: thickness"),
    (STEP, f"deposit: {{material: oxide, thickness: 1}}\n  - {STEP}", "dry.yaml:10:", "for oxide"),
]


class DrySteps(ToolCase):
    def run_text(self, text, *overrides):
        return self.run_recipe(self.write(text, "dry.yaml"), *overrides)

    def run_steps(self, steps, *overrides):
        return self.run_text(TRENCH + "".join(f"  - {step}\n" for step in steps), *overrides)

    def test_mistakes_are_found_before_any_etching(self):
        for recipe, mistakes in ((PHASES, PHASE_MISTAKES), (FIGURES, FIGURE_MISTAKES)):
            for old, new, *parts in mistakes:
                with self.subTest(new):
                    self.assertIn(old, recipe)
                    name = self.write(recipe.replace(old, new), "dry.yaml")
                    self.assert_refused(["run", name, "--out", "out"], parts)

    def test_default_phases_are_the_default_figures_in_any_unit(self):
        plain = self.run_text(TRENCH + "  - bosch: {cycles: 5}\n").height.deepest()
        units = f"{ETCH}.rates.silicon={{neutral: 3.24 µm/min, ion: 60 Å/s}}"
        for run in (self.run_text(PHASES), self.run_text(PHASES, units)):
            self.assertAlmostEqual(run.height.deepest(), plain, delta=0.005)
        self.assertTrue(1.3 < plain < 1.5)

    def test_ramps(self):
        run = self.run_text(
            PHASES, OPEN_FIELD, "steps.2.cycles=11", f"{ETCH}.time={{from: 7 s, to: 8 s}}",
            f"{ETCH}.time.to=9 s",
        )  # fmt: skip
        self.assertAlmostEqual(run.height.deepest(), 3.96, delta=0.01)
        report = run.summary["process"][1]
        self.assertEqual((report["cycles"], report["time_s"]), (11, 11 * 12))
        self.assertAlmostEqual(report["passivation_um"], 0.01, delta=0.001)
        run = self.run_text(FIGURES, OPEN_FIELD, "steps.2.depth_per_cycle={from: 0.2, to: 600 nm}")
        self.assertAlmostEqual(run.height.deepest(), 5 * 0.4, delta=0.01)

    def test_selectivity_wears_the_mask(self):
        for selectivity, wears in (("2", True), ("{RESIST: 2, oxide: 9}", True), ("inf", False)):
            run = self.run_text(FIGURES, f"steps.2.selectivity={selectivity}")
            self.assertEqual("dry.yaml:9: the resist film, once 0.6 µm" in run.stderr, wears)

    def test_options_reach_the_etch(self):
        plain = self.run_text(FIGURES).height
        for option in ("seed=7", "rays=64", "sticking=0.8", "undercut=0.1", "ion_exponent=5"):
            with self.subTest(option):
                other = self.run_text(FIGURES, f"steps.2.{option}").height
                self.assertNotEqual(other.values, plain.values)
        direct = self.run_text(FIGURES, "steps.2.transport=direct")
        self.assertLess(direct.height.deepest(), plain.deepest())
        below = self.run_text(FIGURES, "steps.1.side=bottom", "steps.2.side=bottom")
        self.assertAlmostEqual(
            below.summary["openings"][0]["depth_um"], plain.deepest(), delta=0.03
        )

    def test_snapshots_do_not_change_the_result(self):
        run = self.run_text(FIGURES, "steps.2.snapshots=2 cycles")
        self.assertEqual(run.height.values, self.run_text(FIGURES).height.values)
        snapshots = run.summary["process"][1]["snapshots"]
        self.assertEqual([s["time_s"] for s in snapshots], [22, 44])
        self.assertTrue(all((run.folder / s["picture"]).exists() for s in snapshots))

    def test_plain_etches_end_by_time_or_depth(self):
        rates = "rates: {silicon: 2 um/min, resist: 5 nm/s, gold: 1 um/s}"
        for kind, undercuts in (("isotropic_etch", True), ("directional_etch", False)):
            for keys, time_s in (
                (f"{rates}, time: 30 s", 30),
                (f"{rates}, depth: 1", 30),
                ("material: silicon, depth: 1", None),
            ):
                with self.subTest(kind + keys):
                    run = self.run_steps([f"{kind}: {{{keys}}}"])
                    self.assertAlmostEqual(run.height.at(4, 10), -1, delta=0.02)
                    self.assertEqual(run.height.at(1.5, 10) < -0.5, undercuts)
                    report = run.summary["process"][1]
                    self.assertEqual(report["time_s"], time_s)
                    self.assertEqual(report["etched"][0], {"material": "silicon", "depth_um": 1})
                    self.assertEqual('no "gold" to etch' in run.stderr, time_s is not None)

    def test_deposit_masks_until_it_is_stripped(self):
        steps = ["deposit: {material: oxide, thickness: 400 nm}"]
        etch = "isotropic_etch: {material: silicon, depth: 1}"
        run = self.run_steps([*steps, etch])
        self.assertEqual(run.height.deepest(), 0)
        self.assertEqual(len(run.summary["openings"]), 1)
        self.assertEqual(run.summary["films"][1]["thickness_um"], 0.4)
        run = self.run_steps([*steps, "strip: Oxide", "bosch: {cycles: 2}"])
        self.assertGreater(run.height.deepest(), 0.5)

    def test_slice_holds_at_each_resolution(self):
        koh = "wet_etch: {etchant: KOH, depth: 1, resolution: 0.2}"
        run = self.run_steps([koh, "bosch: {cycles: 2, resolution: 0.05}"])
        self.assertEqual(run.summary["wafer"]["cells"], [160, 2])
        self.assertEqual(run.summary["wafer"]["window_um"], [0, 9.95, 8, 10.05])
        self.assertAlmostEqual(run.height.deepest(), 1.6, delta=0.1)

    def test_slice_that_the_crystal_does_not_repeat_across_takes_no_wet_etch(self):
        recipe = self.write(FIGURES + "  - wet_etch: {etchant: KOH, depth: 1}\n", "dry.yaml")
        for sides in ("mirror", "periodic"):
            overrides = ["--set=wafer.x_axis=[0, 5, 4]", f"--set=wafer.sides={sides}"]
            self.assert_refused(
                ["run", recipe, "--out", "out", *overrides],
                ["dry.yaml:4: a wet etch cannot run on this slice"],
            )

    def test_slice_is_a_cut_of_the_whole_window(self):
        turned = ["steps.1.rotate=10", "steps.1.offset=[-1, 0]", "steps.2.cycles=1"]
        bounds = self.run_text(FIGURES, *turned).summary["openings"][0]["bounds_um"]
        # 3 + 10 tan 10°, and 2 / cos 10° to either side.
        self.assertAlmostEqual(bounds[0], 4.763 - 2.031, delta=0.002)
        self.assertAlmostEqual(bounds[2], 4.763 + 2.031, delta=0.002)
        along_y = self.run_text(FIGURES, "steps.1.rotate=90", "wafer.slice.x=3").summary
        self.assertEqual(along_y["openings"][0]["bounds_um"][1::2], [18, 22])

    def test_defaults_show_the_scallops_of_a_short_etch(self):
        run = self.run_text(PHASES, "wafer.resolution=", "wafer.window=", "wafer.thickness=")
        self.assertEqual(run.summary["wafer"]["resolution_um"], 0.05)
        self.assertEqual(run.summary["wafer"]["window_um"][::2], [1, 7])
        self.assertEqual(run.summary["warnings"], [])


if __name__ == "__main__":
    unittest.main()
