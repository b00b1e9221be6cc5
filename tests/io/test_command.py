"""What each key of a recipe does, and the files that a run leaves."""

import math
import os
import pty
import signal
import struct
import subprocess
import unittest
import zlib

from harness import (
    EXAMPLES,
    PIT,
    SURFSIM,
    HeightMap,
    ToolCase,
    count_colour,
    is_closed,
    read_picture,
    read_ply,
    volume,
)

RATE_100 = 0.797  # µm/min in KOH 30 % at 70 °C
NITRIDE, OXIDE = (232, 152, 40), (160, 96, 200)


def grey_png(rows):
    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 0, 0, 0, 0)
    pixels = zlib.compress(b"".join(b"\0" + bytes(row) for row in rows))
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")
    )


class Files(ToolCase):
    def test_the_results_agree_with_each_other_and_with_theory(self):
        run = self.run_recipe(self.write(PIT), "output.stl=true")
        summary, height, depth = run.summary, run.height, 10 * RATE_100
        self.assertEqual(
            sorted(path.name for path in run.folder.iterdir()),
            sorted([*summary["files"], "summary.json"]),
        )
        self.assertEqual((height.columns, height.rows, height.left, height.top), (80, 60, 0, 60))
        self.assertAlmostEqual(height.at(30, 42), -depth, delta=0.5)
        self.assertAlmostEqual(height.at(30, 17), 0, delta=0.1)
        (opening,) = summary["openings"]
        self.assertAlmostEqual(opening["depth_um"], height.deepest(), delta=0.01)
        self.assertAlmostEqual(opening["floor_size_um"][0], 40 - depth * math.sqrt(2), delta=2)

        vertices, triangles = read_ply(run.folder / "silicon.ply")
        self.assertTrue(is_closed(triangles))
        etched = 80 * 60 * 50 - volume(vertices, triangles)
        self.assertAlmostEqual(etched / -sum(height.values), 1, delta=0.04)
        self.assertEqual(summary["meshes"][0]["triangles"], len(triangles))
        self.assertEqual((run.folder / "silicon.stl").stat().st_size, 84 + 50 * len(triangles))

        seconds, etch = summary["seconds"], summary["process"][1]
        self.assertLess(0, seconds["simulate"])
        self.assertLess(seconds["simulate"] + seconds["compile"], seconds["total"])
        self.assertEqual((summary["steps"], summary["warnings"]), (2, []))
        self.assertIn(summary["device"], self.surfsim("devices").stdout)
        self.assertEqual((etch["etchant"], etch["time_s"]), ("KOH", 600))
        self.assertIn("Sato", etch["source"])
        self.assertAlmostEqual(etch["corner_undercut"], 1.87, delta=0.05)

    def test_the_picture_shows_the_films_that_are_there(self):
        soi = "wafer.layers=[{material: oxide, depth: 10, thickness: 3}]"
        masked = self.run_recipe(self.write(PIT))
        stripped = self.run_recipe(self.write(PIT + "  - strip: nitride\n"), soi)
        for run, present, absent in ((masked, NITRIDE, OXIDE), (stripped, OXIDE, NITRIDE)):
            rows = read_picture(run.folder / "picture.png")
            self.assertGreater(count_colour(rows, present), 3000)
            self.assertEqual(count_colour(rows, absent), 0)

    def test_snapshots_deepen_and_do_not_change_the_result(self):
        plain = self.run_recipe(self.write(PIT))
        run = self.run_recipe("pit.yaml", "steps.2.snapshots=3min")
        snapshots = run.summary["process"][1]["snapshots"]
        self.assertEqual([round(shot["time_s"] / 60) for shot in snapshots], [3, 6, 9])
        for shot in snapshots:
            depth = HeightMap(run.folder / shot["height"]).deepest()
            self.assertAlmostEqual(depth, RATE_100 * shot["time_s"] / 60, delta=0.5)
            self.assertGreater(count_colour(read_picture(run.folder / shot["picture"]), NITRIDE), 0)
        self.assertEqual(run.height.values, plain.height.values)

    def test_a_run_that_fails_half_way_leaves_no_summary(self):
        run = self.run_recipe(self.write(PIT))
        (run.folder / "silicon.stl").mkdir()
        done = self.surfsim("run", "pit.yaml", "--out", run.folder, "--set", "output.stl=true")
        self.assertEqual(done.returncode, 1)
        self.assertIn("silicon.stl", done.stderr)
        self.assertFalse((run.folder / "summary.json").exists())

    def test_warnings_reach_the_summary_and_text_stays_text(self):
        name = 'a "b" \\ µ.yaml'
        recipe = PIT.replace("material: nitride", "material: oxide\n      thickness: 5 nm")
        run = self.run_recipe(self.write(recipe + "  - strip: oxide\n", name))
        self.assertEqual(run.summary["recipe"], name)
        (warning,) = run.summary["warnings"]
        self.assertTrue(warning.startswith(f"{name}:11: ") and "oxide" in warning, warning)
        self.assertIn(f"warning: {warning}", run.stderr)
        (film,) = run.summary["films"]
        rate = run.summary["process"][1]["oxide_rate_um_per_min"]
        self.assertTrue(film["stripped"])
        self.assertAlmostEqual(film["consumed_um"], 10 * rate, delta=1e-4)


class Keys(ToolCase):
    def test_an_override_of_the_end_displaces_the_time(self):
        self.write(PIT)
        run = self.run_recipe("pit.yaml", "steps.2.depth=5", "steps.2.rate_100=120 um/h")
        self.assertAlmostEqual(run.height.deepest(), 5, delta=0.5)
        self.assertAlmostEqual(run.summary["process"][1]["time_s"], 150, delta=1)
        run = self.run_recipe("pit.yaml", "steps.2.until=through", "wafer.thickness=12")
        self.assertTrue(run.summary["process"][1]["through"])
        self.assertAlmostEqual(run.summary["process"][1]["time_s"] / 60, 12 / RATE_100, delta=1.5)

    def test_exact_stepping_takes_other_steps_to_the_same_depth(self):
        small = ("wafer.resolution=4", "steps.2.time=5min")
        constant = self.run_recipe(self.write(PIT), *small)
        exact = self.run_recipe("pit.yaml", *small, "steps.2.stepping=exact")
        self.assertAlmostEqual(exact.height.deepest(), constant.height.deepest(), delta=1)
        self.assertNotEqual(*(run.summary["process"][1]["time_steps"] for run in (exact, constant)))

    def test_a_mask_is_drawn_at_the_resolution_of_its_etch(self):
        second = PIT[PIT.index("  - mask") :].replace("10 min", "1 min\n      resolution: 0.5")
        run = self.run_recipe(
            self.write(PIT + "  - strip: nitride\n" + second), "wafer.resolution=2"
        )
        cells = [step["resolution_um"] for step in run.summary["process"]]
        self.assertEqual((cells, run.height.cell), ([2, 2, 2, 0.5, 0.5], 0.5))

    def test_the_default_window_holds_the_mask_as_it_lies(self):
        self.write(PIT)
        moved = ("wafer.window=", "wafer.resolution=2", "steps.1.offset=[20, 0]", "steps.1.bias=2")
        for degrees, bounds, window in (
            (0, (28, 18, 72, 52), [16, 7, 84, 63]),
            (90, (33, 13, 67, 57), [-26, -7, 86, 77]),
        ):
            summary = self.run_recipe("pit.yaml", *moved, f"steps.1.rotate={degrees}").summary
            self.assertEqual(summary["wafer"]["window_um"], window)
            for found, expected in zip(summary["openings"][0]["bounds_um"], bounds, strict=True):
                self.assertAlmostEqual(found, expected, delta=1)

    def test_a_png_beside_the_recipe_gives_the_pit_of_its_polygon(self):
        rows = [[0 if x < 4 and y < 3 else 255 for x in range(6)] for y in range(4)]
        self.write(grey_png(rows), "sub/mask.png")
        drawn = self.run_recipe(self.write(PIT, "sub/pit.yaml"))
        mask = "steps.1.mask={file: mask.png, pixel_size: 10, origin: [10, 10]}"
        self.assertEqual(self.run_recipe("sub/pit.yaml", mask).height.values, drawn.height.values)

    def test_a_dxf_in_any_unit_gives_the_pit_of_its_polygon(self):
        drawn = self.run_recipe(self.write(PIT))
        for unit, um in [("mm", 1000), ("mil", 25.4), ("10 µm", 10)]:
            corners = [(10, 20), (50, 20), (50, 50), (10, 50)]
            outline = " ".join(f"10 {x / um} 20 {y / um}" for x, y in corners)
            circle = f"0 CIRCLE 8 1.5 10 {30 / um} 20 {35 / um} 40 {9 / um}"
            words = f"0 SECTION 2 ENTITIES 0 LWPOLYLINE 8 1.5 70 1 {outline} {circle} 0 ENDSEC"
            self.write(words.replace(" ", "\r\n"), "mask.DXF")
            mask = f"steps.1.mask={{file: mask.DXF, layer: 1.5, unit: {unit}}}"
            filled = self.run_recipe("pit.yaml", mask, "steps.1.nested=filled")
            self.assertEqual(filled.height.values, drawn.height.values)
        ring = self.run_recipe("pit.yaml", mask, "steps.2.time=2min").height
        self.assertEqual(ring.at(30, 35), 0)
        self.assertAlmostEqual(ring.at(44, 35), -2 * RATE_100, delta=0.5)

    def test_a_calibrated_etchant_etches_at_its_own_rate(self):
        self.write("plane,rate\n100,0.4\n110,0.7\n111,0.01\n", "rates.csv")
        done = self.surfsim("calibrate", "rates.csv", "--out", "bath.yaml")
        self.assertEqual(done.returncode, 0, done.stderr)
        run = self.run_recipe(self.write(PIT), "steps.2.etchant=bath.yaml")
        self.assertAlmostEqual(run.height.deepest(), 4, delta=0.5)

    def test_the_triangle_budget_holds(self):
        run = self.run_recipe(self.write(PIT), "output.max_triangles=24")
        triangles = read_ply(run.folder / "silicon.ply")[1]
        self.assertTrue(is_closed(triangles) and len(triangles) <= 24)

    def test_a_loose_piece_is_listed(self):
        island = "steps.1.polygons=[[[15, 10], [65, 10], [65, 50], [15, 50]]]"
        both = ("steps.1.drawn=covered", "steps.1.side=both", "steps.2.side=both")
        frame = island[:-1] + ", [[0, 0], [6, 0], [6, 60], [0, 60]]]"
        run = self.run_recipe(self.write(PIT), frame, *both, "wafer.thickness=8", "steps.2.depth=5")
        self.assertEqual(len(run.summary["loose_pieces"]), 1)
        self.assertTrue(math.isnan(run.height.at(75, 30)))


class Terminal(ToolCase):
    def test_help_and_version(self):
        self.assertRegex(self.surfsim("--version").stdout, r"^surfsim \d+\.\d+\.\d+\n$")
        self.assertIn("calibrate", self.surfsim("--help").stdout)
        for command in ("run", "devices", "calibrate"):
            done = self.surfsim(command, "--help")
            self.assertEqual(done.returncode, 0)
            self.assertIn(f"surfsim {command}", done.stdout)

    def test_a_terminal_gets_a_bar_and_ctrl_c_cancels(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        long_etch = [
            "run",
            EXAMPLES / "cantilever.yaml",
            "--out=out",
            "--set=wafer.resolution=1.25",
        ]
        # A test run in the background inherits SIGINT turned off.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        with subprocess.Popen(
            [SURFSIM, *long_etch],
            cwd=self.folder,
            stderr=terminal,
            env={**os.environ, "TERM": "vt100"},
        ) as process:
            os.close(terminal)
            shown = b""
            while b"\r[#" not in shown.partition(b"wet_etch")[2]:
                shown += os.read(screen, 4096)
            process.send_signal(signal.SIGINT)
            while b"--resume" not in shown:
                shown += os.read(screen, 4096)
        self.assertEqual(process.returncode, 1)
        self.assertEqual([p.name for p in (self.folder / "out").iterdir()], ["checkpoint.bin"])


if __name__ == "__main__":
    unittest.main()
