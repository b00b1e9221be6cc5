"""Hazard maps through the command: their values, resuming, ranks and bad input."""

import csv
import json
import math
import os
import signal
import struct
import subprocess
import time
import unittest

from geotiff import read_grid
from harness import EXAMPLES, SURFSIM, ToolCase
from ranks import mpirun

RESULTS = ["probability.tif", "arrival.tif", "eruptions.csv", "picture.png"]
SMALL = {"volume": 3000, "duration": "2 h", "peak": 0.3}
LARGE = {"constant": 1.5, "duration": "4 h"}
VENTS = [[105, 205], [125, 185], [405, 305]]
COLUMNS, ROWS = 60, 40


def grid_text(rows, cell=10, corner=(0, 0)):
    header = f"ncols {len(rows[0])}\nnrows {len(rows)}\ncellsize {cell}\nNODATA_value -9\n"
    header += f"xllcorner {corner[0]}\nyllcorner {corner[1]}\n"
    return header + "".join(" ".join(map(str, row)) + "\n" for row in rows)


def geojson(*features):
    items = [
        {"type": "Feature", "geometry": {"type": kind, "coordinates": at}, "properties": properties}
        for kind, at, properties in features
    ]
    return json.dumps({"type": "FeatureCollection", "features": items})


def count_entries(journal):
    """Of those that are whole."""
    data, at, count = journal.read_bytes() if journal.exists() else b"", 24, 0
    while at + 16 <= len(data):
        at += 24 + struct.unpack_from("<Q", data, at + 8)[0]
        count += at <= len(data)
    return count


class HazardCase(ToolCase):
    def setUp(self):
        super().setUp()
        self.slope = [
            [round(200 - 2.5 * i + 2 * math.sin(j / 2 + i / 5), 2) for i in range(COLUMNS)]
            for j in range(ROWS)
        ]
        self.write(grid_text(self.slope), "slope.asc")

    def recipe(self, name="map.yaml", **keys):
        recipe = {
            "model": "lava_hazard",
            "terrain": "slope.asc",
            "vents": [{"at": at, "probability": i + 1} for i, at in enumerate(VENTS)],
            "classes": [{"rate": SMALL, "frequency": 3}, {"rate": LARGE, "frequency": 1}],
            **keys,
        }
        kept = {key: value for key, value in recipe.items() if value is not None}
        return self.write(json.dumps(kept, indent=1), name)

    def many_eruptions(self, name="map.yaml"):
        self.write(grid_text([[1, 2, 3, 4], [5, 6, 7, 8]], 100, (50, 100)), "density.asc")
        return self.recipe(name, vents=[{"grid": "density.asc", "spacing": 50}])

    def make(self, recipe, *arguments, out=None, env=None):
        self.run_count += 1
        folder = self.folder / (out or f"out{self.run_count}")
        done = self.surfsim("run", recipe, "--out", folder, *arguments, env=env)
        self.assertEqual(done.returncode, 0, done.stderr)
        return folder

    def summary(self, folder):
        return json.loads((folder / "summary.json").read_bytes())

    def eruptions(self, folder):
        return list(csv.DictReader((folder / "eruptions.csv").read_text().splitlines()))

    def assert_same(self, folder, other):
        for name in RESULTS:
            self.assertTrue((folder / name).read_bytes() == (other / name).read_bytes(), name)

    def kill_midway(self, recipe, folder):
        """Gives the number of eruptions that were finished."""
        command = [SURFSIM, "run", recipe, "--out", folder, "--set=batch=1", "--resume"]
        journal = folder / "journal.bin"
        before = journal.read_bytes() if journal.exists() else b""
        wanted = count_entries(journal) + 3
        # On a busy machine the run may be over before the kill comes.
        for _ in range(10):
            with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL) as process:
                while count_entries(journal) < wanted and process.poll() is None:
                    time.sleep(0.002)
                process.kill()
            self.assertIn(process.returncode, (0, -signal.SIGKILL))
            if count_entries(journal) < 40:
                return count_entries(journal)
            journal.write_bytes(before)
        self.fail("no run was killed in time")


class Maps(HazardCase):
    def flow(self, at, rate, **keys):
        """The arrival times of one eruption, by the model that runs it alone."""
        vents = [{"at": at, "rate": rate}]
        folder = self.make(self.recipe("one.yaml", model="lava", vents=vents, classes=None, **keys))
        thickness, arrival = (read_grid(folder / f"{n}.tif") for n in ("thickness", "arrival"))
        return {cell: arrival[cell] for cell, height in enumerate(thickness) if height > 0}

    def test_one_eruption_gives_its_own_mask(self):
        wall = {"line": [[200, 50], [200, 350]], "height": 15}
        for keys in [{}, {"barriers": [wall], "rule": "isotropic", "end": "3 h"}]:
            flow = self.flow(VENTS[0], LARGE, **keys)
            self.assertGreater(len(flow), 20)
            vents, classes = [{"at": VENTS[0]}], [{"rate": LARGE}]
            folder = self.make(self.recipe(vents=vents, classes=classes, **keys))
            mask = [float(cell in flow) for cell in range(COLUMNS * ROWS)]
            self.assertEqual(list(read_grid(folder / "probability.tif")), mask)

    def test_a_map_is_the_weighted_sum_of_its_flows(self):
        folder = self.make(self.recipe(within={"years": 20, "eruptions_per_year": 0.1}))
        flows = [
            ((i + 1) / 6 * frequency, self.flow(at, rate))
            for i, at in enumerate(VENTS)
            for frequency, rate in [(0.75, SMALL), (0.25, LARGE)]
        ]
        names = ["probability.tif", "probability_within.tif", "arrival.tif"]
        grids = zip(*(read_grid(folder / name) for name in names), strict=True)
        for cell, (chance, within, arrival) in enumerate(grids):
            expected = sum(weight for weight, flow in flows if cell in flow)
            self.assertTrue(0 <= chance <= 1)
            self.assertAlmostEqual(chance, expected, delta=1e-14)
            self.assertAlmostEqual(within, 1 - math.exp(-2 * expected), delta=1e-14)
            earliest = min((flow[cell] for _, flow in flows if cell in flow), default=None)
            self.assertEqual(None if math.isnan(arrival) else arrival, earliest)
        self.assertEqual([row["class"] for row in self.eruptions(folder)], list("222111"))

    def test_losses_at_the_border_are_reported(self):
        vents = [{"at": [105, 205], "probability": 3}, {"at": [575, 205], "probability": 1}]
        folder = self.make(self.recipe(vents=vents, classes=[{"rate": SMALL}]))
        summary, rows = self.summary(folder), self.eruptions(folder)
        self.assertEqual(summary["left_map"]["eruptions"], 1)
        self.assertEqual(summary["left_map"]["probability"], 0.25)
        self.assertEqual([float(row["lost_m3"]) > 0 for row in rows], [False, True])
        self.assertIn("left the map in 1 of 2", "".join(summary["warnings"]))

    def test_the_batch_changes_no_bit(self):
        recipe = self.recipe()
        first = self.make(recipe)
        for batch in (1, 2, 5, 64):
            self.assert_same(first, self.make(recipe, f"--set=batch={batch}"))

    def test_every_device_works_and_changes_no_bit(self):
        recipe, env = self.many_eruptions(), {"POCL_DEVICES": "pthread pthread"}
        listed = self.surfsim("devices", env=env).stdout
        if "gpu:" in listed or listed.count("Portable Computing") != listed.count("cpu:"):
            self.skipTest("the devices are not all PoCL's")
        both = self.make(recipe, "--set=batch=2", env=env)
        one = self.make(recipe, "--device=cpu:1", env=env)
        done = [
            {device["id"]: device["jobs"] for device in self.summary(folder)["jobs"]["by_device"]}
            for folder in (both, one)
        ]
        self.assertEqual((list(done[0]), done[1]), (["cpu:0", "cpu:1"], {"cpu:1": 64}))
        self.assertEqual(sum(done[0].values()), 64)
        self.assertGreater(min(done[0].values()), 0)
        self.assert_same(both, one)

    def test_vents_from_geojson_equal_the_list(self):
        points = [("Point", at, {"Probability": i + 1}) for i, at in enumerate(VENTS)]
        self.write(geojson(*points, ("Point", [300, 100], {"Probability": 0})), "vents.geojson")
        listed = self.make(self.recipe())
        self.assert_same(listed, self.make(self.recipe(vents=[{"file": "vents.geojson"}])))

    def test_a_raster_is_shared_out_among_squares(self):
        # The last square is a third as wide, and lies off the map.
        self.write(grid_text([[2, 4, -9, 4]] * 2, 100, (250, 100)), "density.asc")
        vents = [{"grid": "density.asc", "spacing": "0.175 km"}]
        folder = self.make(self.recipe(vents=vents, classes=[{"rate": SMALL}]))
        found = [
            [float(r[key]) for key in ("x_m", "y_m", "probability")] for r in self.eruptions(folder)
        ]
        expected = [
            [x, y, across * down / 20]
            for y, down in [(212.5, 1.75), (112.5, 0.25)]
            for x, across in [(337.5, 5), (512.5, 3)]
        ]
        self.assertEqual(found, expected)
        self.assertIn("vents with 20 % of", "".join(self.summary(folder)["warnings"]))
        self.assertLessEqual(max(read_grid(folder / "probability.tif")), 0.8)

    def test_the_example(self):
        summary = self.summary(self.make(EXAMPLES / "lava/hazard.yaml"))
        self.assertEqual((summary["eruptions"], summary["warnings"]), (50, []))
        self.assertGreaterEqual(summary["max_probability"], 0.4)


class Resuming(HazardCase):
    def test_kills_and_a_torn_journal_change_no_bit(self):
        recipe, folder = self.many_eruptions(), self.folder / "killed"
        journal = folder / "journal.bin"
        self.kill_midway(recipe, folder)
        self.kill_midway(recipe, folder)
        os.truncate(journal, journal.stat().st_size - 5)
        finished, saved = count_entries(journal), journal.read_bytes()

        run = ["run", recipe, "--out", folder]
        self.assert_refused(run, ["unfinished", "--resume"])
        self.assert_refused([*run, "--resume", "--set=parameters.cooling=3"], ["has changed"])
        self.slope[20][20] += 1
        self.write(grid_text(self.slope), "slope.asc")
        self.assert_refused([*run, "--resume"], ["has changed"])
        self.slope[20][20] -= 1
        self.write(grid_text([[round(z, 2) for z in row] for row in self.slope]), "slope.asc")
        self.assertEqual(journal.read_bytes(), saved)

        self.make(recipe, "--resume", out=folder)
        self.assertEqual(self.summary(folder)["jobs"]["resumed"], finished)
        self.assertEqual(count_entries(journal), 64 + 1, "each eruption, and the mark of the end")
        self.assert_same(folder, self.make(recipe))

        self.make(recipe, "--resume", "--set=within={years: 9, eruptions_per_year: 1}", out=folder)
        self.assertEqual(self.summary(folder)["jobs"]["resumed"], 64)
        self.assertTrue((folder / "probability_within.tif").exists())


class Ranks(HazardCase):
    def mpirun(self, folders, *arguments):
        return mpirun(*([self.folder / folder, "run", *arguments] for folder in folders))

    def copy_input(self):
        for name in ("map.yaml", "slope.asc", "density.asc"):
            self.write((self.folder / name).read_bytes(), f"far/{name}")

    def test_three_ranks_give_the_bits_of_one(self):
        recipe = self.many_eruptions()
        alone = self.make(recipe)
        self.copy_input()
        finished = self.kill_midway(recipe, self.folder / "killed")
        for out, resumed in [("fresh", 0), ("killed", finished)]:
            arguments = [recipe, "--out", out, "--resume", "--set=batch=2"]
            done = self.mpirun([".", "far", "far"], *arguments)
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertEqual(done.stdout.count("The results are in"), 1)
            jobs = self.summary(self.folder / out)["jobs"]
            self.assertEqual((len(jobs["by_rank"]), jobs["resumed"]), (3, resumed))
            self.assertEqual(sum(jobs["by_rank"]), 64 - resumed)
            self.assertGreater(sum(jobs["by_rank"][1:]), 0)
            self.assertEqual(count_entries(self.folder / out / "journal.bin"), 64 + 1)
            self.assert_same(alone, self.folder / out)
            self.assertFalse((self.folder / "far" / out).exists())

    def test_one_rank_with_other_input_ends_all(self):
        arguments = [self.many_eruptions(), "--out", "out"]
        self.copy_input()
        self.write(grid_text([[1]], 100, (50, 100)), "far/density.asc")
        for message in ["rank 1 has not the same recipe", "on rank 1: "]:
            done = self.mpirun([".", "far"], *arguments)
            self.assertEqual(done.returncode, 2, done.stderr)
            self.assertEqual(done.stderr.count(message), 1, done.stderr)
            (self.folder / "far/density.asc").unlink(missing_ok=True)
        self.assertIn("density.asc", done.stderr)
        self.assertFalse((self.folder / "out").exists())


class BadInput(HazardCase):
    def test_each_mistake_is_named(self):
        at, square = VENTS[0], [[[90, 90], [190, 90], [190, 190], [90, 90]]]
        files = {
            "negative.asc": grid_text([[1, -2]], 100, (100, 100)),
            "zero.asc": grid_text([[0, 0]], 100, (100, 100)),
            "far.asc": grid_text([[1, 1]], 100, (9000, 100)),
            "some.json": geojson(("Point", at, {"probability": 1}), ("Point", at, {})),
            "word.json": geojson(("Point", at, {"probability": "high"})),
            "area.json": geojson(("Polygon", square, {})),
        }
        for name, text in files.items():
            self.write(text, name)
        late_wall = {"line": [[200, 50], [200, 350]], "height": 5, "start": "1 h"}
        mistakes = [
            ({"vents": None}, 'needs the key "vents"'),
            ({"vents": []}, "no vent has a probability above 0"),
            ({"vents": [{"at": [900, 100]}]}, "outside the map"),
            ({"vents": [{"at": at, "probability": -1}]}, "0 or more"),
            ({"vents": [{"at": at, "probability": 1e308}] * 2}, "too large"),
            ({"vents": [{"at": at, "probability": 0.1}, {"at": at}]}, "only some of the vents"),
            ({"vents": [{"at": at, "spacing": 100}]}, 'only with "grid"'),
            ({"vents": [{"at": at, "rate": SMALL}]}, 'unknown key "rate"'),
            ({"vents": [{"grid": "negative.asc"}]}, "-2 in row 1, column 2"),
            ({"vents": [{"grid": "zero.asc"}]}, "no vent has"),
            ({"vents": [{"grid": "far.asc"}]}, "no vent on the map"),
            ({"vents": [{"grid": "slope.asc", "spacing": 0.001}]}, "the limit is"),
            ({"vents": [{"file": "some.json"}]}, "feature 2: only some features"),
            ({"vents": [{"file": "word.json"}]}, '"high"'),
            ({"vents": [{"file": "area.json"}]}, "polygon"),
            ({"classes": None}, 'needs the key "classes"'),
            ({"classes": []}, "add up to 0"),
            ({"classes": [{"frequency": 1}]}, "has no rates"),
            ({"classes": [{"rate": {"constant": -1, "duration": "1 h"}}]}, "constant"),
            ({"classes": [{"rate": SMALL}, {"rate": LARGE, "frequency": 2}]}, "only some"),
            ({"within": {"years": 50}}, "eruptions_per_year"),
            ({"end": "1 s"}, "a time step, 120 s"),
            ({"parameters": {"cooling": 0}}, "creep for ever"),
            ({"batch": 0}, "above 0"),
            ({"batch": 10**6}, "at most"),
            ({"barriers": [late_wall]}, '"start"'),
        ]
        for keys, message in mistakes:
            with self.subTest(message):
                arguments = ["run", self.recipe(**keys), "--out", "out"]
                self.assert_refused(arguments, ["map.yaml:", message])


if __name__ == "__main__":
    unittest.main()
