"""Bad input exits with status 2 and names the file, the line and the cause."""

import unittest

from harness import EXAMPLES, PIT, ToolCase

POLYGONS = "polygons: [[[10, 20], [50, 20], [50, 50], [10, 50]]]"
TIME = "time: 10 min"

# What to replace in the recipe, with what, and the parts of the message.
MISTAKES = [
    ("thickness", "thikness", 'pit.yaml:4: unknown key "thikness"; did you mean "thickness"?'),
    ("wet_etch", "wet-etch", 'pit.yaml:10: unknown step "wet-etch"; did you mean "wet_etch"?'),
    ("model: wafer", "model: waffle", 'pit.yaml:1: model is "waffle"; it must be wafer'),
    ("model: wafer", "", 'a recipe needs a line such as "model: wafer"'),
    (PIT, "", "pit.yaml:1: a recipe needs"),
    ("thickness: 50", "thickness: -50", 'pit.yaml:4: thickness is "-50"; it must be above 0'),
    ("thickness: 50", "thickness: .nan", 'pit.yaml:4: thickness is ".nan"', "finite length"),
    ("thickness: 50", "thickness: 0,5", "pit.yaml:4:", "decimal point"),
    ("thickness: 50", "thickness:", "pit.yaml:4: thickness is empty"),
    ("thickness: 50", "sides: open", "pit.yaml:4:", "mirror or periodic"),
    ("thickness: 50", "orientation: 100", "pit.yaml:4:", "a list of 3 numbers"),
    ("thickness: 50", "orientation: [1, 0.5, 0]", "pit.yaml:4:", "a whole number"),
    ("thickness: 50", "x_axis: [1, 1, 0]", "pit.yaml:4:", "x_axis", "plane"),
    ("thickness: 50", "layers: [{material: oxide, depth: 9}]", "pit.yaml:4:", '"thickness"'),
    ("[0, 0, 80, 60]", "[0, 80, 0, 60]", "pit.yaml:3: window is [0, 80, 0, 60]"),
    ("resolution: 1", "resolution: 1 nm", "pit.yaml:5:", "GiB"),
    (TIME, f"{TIME}\n      resolution: 1 nm", "pit.yaml:13:", "GiB"),
    (TIME, f"{TIME}\n  - strip: {{material: nitride, resolution: 1 nm}}", "pit.yaml:13:", "GiB"),
    (TIME, "time: 10", 'pit.yaml:12: time is "10"', "with its unit"),
    (TIME, "", "pit.yaml:10: wet_etch needs one of the keys time, depth, until"),
    (TIME, f"{TIME}\n      depth: 5", 'pit.yaml:13: wet_etch gives both "time" and "depth"'),
    (TIME, f"{TIME}\n    side: top", 'pit.yaml:13: "side" stands beside "wet_etch"'),
    (TIME, f"{TIME}\n      snapshots: 1 ms", "pit.yaml:13:", "the limit is 1000"),
    (TIME, f"{TIME}\n  - strip: oxide", "pit.yaml:13:", '"oxide"', "at this step: nitride"),
    (TIME, f"{TIME}\n  - strip: nitride\n  - strip: nitride", "pit.yaml:14:", "this step: none"),
    (TIME, f"{TIME}\n  - mask: {{file: absent.gds}}", "pit.yaml:13: cannot read absent.gds"),
    (TIME, f"{TIME}\n  - mask: {{bias: 0,5}}", "pit.yaml:13:", "decimal point"),
    (TIME, f"{TIME}\n  - mask: {{bias:5}}", "pit.yaml:13:", "colon"),
    (TIME, f"{TIME}\noutput: {{sections: [90, 5]}}", "pit.yaml:13:", "in the window"),
    (TIME, f"{TIME}\noutput: {{max_triangles: 3}}", "pit.yaml:13: max_triangles is 3"),
    ("KOH", "HF", "pit.yaml:11:", "HF", "TMAH"),
    ("KOH", "bath.yaml", "pit.yaml:1", "cannot read bath.yaml"),
    ("material: nitride", "material: silicon", 'pit.yaml:9: material is "silicon"'),
    ("material: nitride", "layer: 1/0", "pit.yaml:9: layer applies only to a GDSII or DXF file"),
    (POLYGONS, "polygons: [[0, 0], [9, 0], [0, 9]]", "pit.yaml:8: a polygon must be"),
    (POLYGONS, "polygons: [[[0, 0], [9], [0, 9]]]", "pit.yaml:8: a point is a list of 1"),
    (POLYGONS, "file: a.png", "pit.yaml:7:", '"pixel_size"'),
    (POLYGONS, "file: two.gds\n      layer: 1.0", 'pit.yaml:9: layer is "1.0"'),
    (POLYGONS, "file: two.gds\n      layer: 7/0", "pit.yaml:8: two.gds", "7/0", "1/0", "2/0"),
    (POLYGONS, "file: two.gds\n      cell: top", "pit.yaml:8: two.gds", "accelerometer"),
    (POLYGONS, "file: two.gds\n      unit: mm", "pit.yaml:9: unit applies only to a DXF file"),
    (POLYGONS, "file: a.dxf\n      unit: furlong", 'pit.yaml:9: unit is "furlong"', "mil, inch"),
    (POLYGONS, "file: a.dxf\n      unit: 0 mm", 'pit.yaml:9: unit is "0 mm"'),
    (POLYGONS, "file: a.dxf\n      nested: no", "pit.yaml:9:", "holes or filled"),
    (POLYGONS, "file: cut.gds", "pit.yaml:8: cut.gds"),
]


class BadInput(ToolCase):
    def test_mistakes_in_a_recipe(self):
        layout = (EXAMPLES / "accelerometer.gds").read_bytes()
        self.write(layout, "two.gds")
        self.write(layout[:301], "cut.gds")
        for old, new, *parts in MISTAKES:
            with self.subTest(new):
                self.assertIn(old, PIT)
                recipe = self.write(PIT.replace(old, new))
                self.assert_refused(["run", recipe, "--out", "out"], parts)

    def test_mistakes_on_the_command_line(self):
        run = ["run", self.write(PIT), "--out", "out"]
        for arguments, *parts in [
            ([], "Usage: surfsim COMMAND"),
            (["etch"], 'there is no command "etch"'),
            (["devices", "all"], "takes no arguments"),
            (["calibrate"], "calibrate"),
            (["run", "--out", "out"], "give a recipe"),
            (["run", "absent.yaml", "--out", "out"], "cannot read absent.yaml"),
            (["run", EXAMPLES / "cantilever.gds", "--out", "out"], "is not a text file"),
            (run[:2], "--out DIR"),
            (run[:3], "--out needs a value"),
            ([*run[:3], ""], "has no name"),
            ([*run, "other.yaml"], "give one recipe"),
            ([*run, "--fast"], "there is no option --fast"),
            ([*run, "--device", "abacus"], "abacus"),
            ([*run, "--set", "steps.2.tmie=1h"], "--set steps.2.tmie=1h:", 'mean "time"?'),
            ([*run, "--set", "steps.2.time=-1h"], "--set steps.2.time=-1h:", "above 0"),
            ([*run, "--set=wafer.window=", "--set=steps.1="], "no mask has shapes"),
        ]:
            with self.subTest(arguments):
                self.assert_refused(arguments, parts)

    def test_no_driver_says_what_to_install(self):
        (self.folder / "vendors").mkdir()
        env = {"OCL_ICD_VENDORS": str(self.folder / "vendors")}
        self.assert_refused(["devices"], ["pocl"], env)
        self.assert_refused(["run", self.write(PIT), "--out", "out"], ["pocl"], env)

    def test_a_folder_that_cannot_be_made_is_another_failure(self):
        done = self.surfsim("run", self.write(PIT), "--out", "pit.yaml/out")
        self.assertEqual(done.returncode, 1)
        self.assertIn("cannot make the folder pit.yaml/out", done.stderr)


if __name__ == "__main__":
    unittest.main()
