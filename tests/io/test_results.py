"""The profiles in the summary, the meshes of each material, and the picture's layouts."""

import unittest

from harness import PIT, ToolCase, count_colour, is_closed, read_picture, read_ply, volume

SOI = "wafer.layers=[{material: oxide, depth: 30, thickness: 3}]"
SILICON, NITRIDE, RESIST = (150, 158, 172), (232, 152, 40), (214, 72, 104)

TRENCH = """\
model: wafer
wafer: {window: [0, 0, 24, 0.1], thickness: 20, resolution: 0.05}
steps:
  - mask: {polygons: [[[9, -1], [12, -1], [12, 1], [9, 1]]], material: resist, thickness: 0.6}
  - bosch: {cycles: 8, strip_film: true}
"""


def with_films(*materials):
    masks = "".join(
        f"  - mask: {{polygons: [[[5, 5], [9, 5], [9, 9], [5, 9]]], material: '{material}'}}\n"
        for material in materials
    )
    return PIT + masks


class Profiles(ToolCase):
    def test_openings_and_named_cuts_are_measured(self):
        cuts = """\
output:
  cuts:
    'the "long" way': {at: [25, 35], direction: 0}
    across: {at: [0.025 mm, 33]}
    back: {at: [25, 35], side: bottom}
"""
        summary = self.run_recipe(self.write(PIT + cuts)).summary
        (opening,) = summary["openings"]
        profile = opening["profile"]
        self.assertEqual((profile["at_um"], profile["direction_deg"]), ([30, 35], 90))
        self.assertAlmostEqual(profile["depth_um"], opening["depth_um"], delta=0.1)
        self.assertAlmostEqual(profile["top_width_um"], 30, delta=1)
        self.assertAlmostEqual(profile["wall_angle_deg"], 54.74, delta=2)
        self.assertAlmostEqual(profile["mask_left_um"], 0.2, delta=0.01)
        self.assertIsNone(profile["scallop_depth_um"])

        long, across, back = summary["cuts"]
        self.assertEqual((long["name"], long["step"], long["side"]), ('the "long" way', 1, "top"))
        self.assertAlmostEqual(long["profile"]["mask_width_um"], 40, delta=0.01)
        self.assertAlmostEqual(across["profile"]["mask_width_um"], 30, delta=0.01)
        self.assertEqual((back["step"], back["side"]), (None, "bottom"))
        self.assertAlmostEqual(back["profile"]["depth_um"], 0, delta=0.01)
        self.assertIsNone(back["profile"]["top_width_um"])

    def test_a_bad_cut_is_refused_before_anything_runs(self):
        for cuts, message in [
            ("{a: {at: [99, 5]}}", "pit.yaml:13: at is [99, 5]; it must lie in the window"),
            ("{a: {direction: 0}}", 'pit.yaml:13: a needs the key "at"'),
            ("{a: {at: [5, 5], side: both}}", "top or bottom"),
            ("{at: [5, 5]}", "name: {at: [x, y]}"),
            ("[{at: [5, 5]}]", "it must be a map"),
        ]:
            with self.subTest(cuts):
                recipe = self.write(f"{PIT}output: {{cuts: {cuts}}}\n")
                done = self.surfsim("run", recipe, "--out", "out")
                self.assertEqual(done.returncode, 2)
                self.assertIn(message, done.stderr)
                self.assertFalse((self.folder / "out").exists())


class Meshes(ToolCase):
    def test_each_material_has_a_closed_mesh_of_its_own_volume(self):
        run = self.run_recipe(self.write(PIT), SOI, "output.stl=true")
        silicon, oxide, nitride = run.summary["meshes"]
        self.assertEqual(silicon["material"], "silicon")
        self.assertEqual((oxide["thickened"], nitride["thickened"]), (False, True))
        for mesh, expected in ((oxide, 80 * 60 * 3), (nitride, (80 * 60 - 40 * 30) * 2)):
            vertices, triangles = read_ply(run.folder / mesh["file"])
            self.assertTrue(is_closed(triangles))
            self.assertAlmostEqual(volume(vertices, triangles) / expected, 1, delta=0.03)
            self.assertIn(f"{mesh['material']}.stl", run.summary["files"])

    def test_file_names_are_safe_and_distinct(self):
        run = self.run_recipe(self.write(with_films("../a b", "-A/B", "é a.b", "NITRIDE")))
        names = ["silicon.ply", "nitride.ply", "_a_b.ply", "_A_B-2.ply", "_a_b-3.ply"]
        self.assertEqual([mesh["file"] for mesh in run.summary["meshes"]], names)
        self.assertEqual(sorted(path.name for path in run.folder.glob("*.ply")), sorted(names))

    def test_a_material_with_nothing_left_has_no_file(self):
        everything = "steps.1.polygons=[[[-9, -9], [99, -9], [99, 99], [-9, 99]]]"
        run = self.run_recipe(self.write(PIT), everything)
        nitride = run.summary["meshes"][1]
        self.assertEqual((nitride["file"], nitride["triangles"]), (None, 0))
        self.assertFalse((run.folder / "nitride.ply").exists())

    def test_a_budget_too_small_for_a_film_is_only_a_warning(self):
        run = self.run_recipe(self.write(PIT), "steps.2=", "output.max_triangles=12")
        self.assertEqual([mesh["file"] for mesh in run.summary["meshes"]], ["silicon.ply", None])
        self.assertIn("the nitride has no mesh", run.stderr)


class Pictures(ToolCase):
    def picture(self, *overrides):
        return read_picture(self.run_recipe(self.write(PIT), *overrides).folder / "picture.png")

    def test_a_slice_is_one_large_section(self):
        rows = self.picture("wafer.window=[0, 30, 80, 32]")
        self.assertGreater(max(row.count(bytes(SILICON)) for row in rows), 1200)
        self.assertLess(len(rows), 700)

    def test_a_steep_wall_is_enlarged(self):
        run = self.run_recipe(self.write(TRENCH))
        self.assertIsNotNone(run.summary["openings"][0]["profile"]["scallop_pitch_um"])
        has_resist = "".join(
            "x" if bytes(RESIST) in row else " " for row in read_picture(run.folder / "picture.png")
        )
        in_section, in_detail, _in_key = map(len, has_resist.split())
        self.assertGreater(in_detail, 2 * in_section)

    def test_a_shallow_etch_of_the_bottom_face_fills_its_section(self):
        top = ["wafer.window=[0, 30, 80, 32]", "wafer.thickness=500"]
        bottom = [*top, "steps.1.side=bottom", "steps.2.side=bottom"]
        areas = [count_colour(self.picture(*overrides), NITRIDE) for overrides in (top, bottom)]
        self.assertAlmostEqual(areas[1] / areas[0], 1, delta=0.1)


if __name__ == "__main__":
    unittest.main()
