"""What a lava recipe leaves: grids, outline, picture and summary."""

import json
import math
import os
import unittest

from harness import count_colour, read_picture
from valley import (
    CELL,
    COLUMNS,
    RATE,
    ROWS,
    SOUTH,
    VOLUME,
    WEST,
    ValleyCase,
    grid_text,
    height,
    layer,
    place,
)


class Results(ValleyCase):
    def test_the_grids_and_the_summary_agree(self):
        flow = self.flow()
        summary, cells = flow.summary, flow.cells()
        self.assertEqual((flow.warnings, summary["finished"], flow.volume["lost"]), ([], True, 0))
        for volume in flow.volume["emitted"], flow.volume["on_map"], sum(cells.values()) * CELL**2:
            self.assertAlmostEqual(volume, VOLUME, delta=1e-6)
        self.assertEqual(
            (summary["covered_cells"], summary["area_m2"]), (len(cells), 100 * len(cells))
        )
        self.assertAlmostEqual(summary["max_thickness_m"], max(cells.values()), places=6)
        farthest = CELL * max(math.dist(cell, (5, 10)) for cell in cells)
        self.assertAlmostEqual(summary["run_out_m"], farthest, places=4)
        self.assertGreater(farthest, 150)

        thickness, arrival = flow.grid(), flow.grid("arrival.tif")
        self.assertEqual([t > 0 for t in arrival], [h > 0 for h in thickness])
        down_the_valley = arrival[10 * COLUMNS + 5 : 10 * COLUMNS + flow.front() + 1]
        self.assertEqual(down_the_valley, sorted(down_the_valley))
        self.assertEqual(down_the_valley[0], 120)
        temperature = zip(thickness, flow.grid("temperature.tif"), strict=True)
        self.assertEqual({(h > 0, f"{t:.6g}") for h, t in temperature}, {(1, "1143"), (0, "nan")})
        written = {path.name for path in flow.folder.iterdir()}
        self.assertEqual(written, {*summary["files"], "summary.json"})

    def test_a_snapshot_is_the_flow_stopped_then_and_changes_nothing(self):
        flow, stopped = self.flow(snapshots="2 h", end="5 h"), self.flow(end="2 h")
        first, second = flow.summary["snapshots"]
        self.assertEqual((first["time_s"], second["time_s"]), (7200, 14400))
        for key in "thickness", "temperature":
            files = flow.folder / first[key], stopped.folder / f"{key}.tif"
            self.assertTrue(files[0].read_bytes() == files[1].read_bytes())
        self.assertTrue(1350 < stopped.grid("temperature.tif")[10 * COLUMNS + 5] < 1360)
        self.assertFalse(stopped.summary["finished"])
        self.assertEqual(flow.grid(), self.flow(steps=150).grid())

    @unittest.skipIf(os.environ.get("READS_TIFF") == "false", "built without libtiff")
    def test_gdal_finds_every_result_in_the_terrains_system(self):
        self.gdal("gdal_translate -a_srs EPSG:32633 -co COMPRESS=LZW valley.asc valley.tif")
        flow = self.flow(terrain="valley.tif")
        for name in "thickness", "temperature", "arrival":
            facts = json.loads(self.gdal(f"gdalinfo -json out/1/{name}.tif"))
            self.assertEqual(facts["stac"]["proj:epsg"], 32633)
            self.assertEqual(facts["geoTransform"], [WEST, CELL, 0, SOUTH + ROWS * CELL, 0, -CELL])
        self.assertIn('ID["EPSG",32633]', self.gdal("ogrinfo -so -al out/1/outline.geojson"))
        extent = f"-te {WEST} {SOUTH} {WEST + COLUMNS * CELL} {SOUTH + ROWS * CELL} -tr 10 10"
        self.gdal(f"gdal_rasterize -burn 1 {extent} out/1/outline.geojson mask.tif")
        self.assertEqual(self.flow(mapped_flow="mask.tif").summary["fitness"], 1)
        self.assertGreater(flow.summary["covered_cells"], 50)

    def test_the_fitness_against_a_raster_or_a_polygon(self):
        mapped = {(column, row) for column in range(3, 15) for row in range(8, 12)}
        self.write(grid_text(lambda *cell: int(cell in mapped)), "mapped.asc")
        ring = [place(*corner) for corner in [(2.5, 7.5), (14.5, 7.5), (14.5, 11.5), (2.5, 11.5)]]
        self.write(layer(("MultiPolygon", [[[*ring, ring[0]]]], {})), "mapped.geojson")
        for name in "mapped.asc", "mapped.geojson":
            flow = self.flow(mapped_flow=name)
            shared, either = len(mapped & set(flow.cells())), len(mapped | set(flow.cells()))
            self.assertTrue(0 < shared < len(mapped))
            self.assertAlmostEqual(flow.summary["fitness"], math.sqrt(shared / either))
        self.assertGreater(
            count_colour(read_picture(flow.folder / "picture.png"), (0, 116, 255)), 500
        )

    def test_lava_that_leaves_the_map_is_counted(self):
        self.write(grid_text(lambda c, r: "nan" if c > 14 else height(c, r)), "coast.asc")
        for keys in {"terrain": "coast.asc"}, {"vents": [{"at": place(52, 10), "rate": RATE}]}:
            flow = self.flow(**keys)
            self.assertGreater(flow.volume["lost"], VOLUME / 4)
            self.assertAlmostEqual(sum(flow.grid()) * CELL**2 + flow.volume["lost"], VOLUME)
            self.assertIn(f"{flow.volume['lost']:.0f} m³ of lava", flow.stderr)

    def test_parameters_for_another_cell_or_step_get_a_warning(self):
        self.write(grid_text(cell="cellsize 20"), "coarse.asc")
        keys = {"terrain": "coarse.asc", "steps": 5}
        cell, step = self.flow(parameters={"time_step": "1 min"}, **keys).warnings
        self.assertIn("for cells of 10 m, and the terrain's are 20 m", cell)
        self.assertIn("time step of 120 s, and it is 60 s", step)
        suited = {"preset": "etna_2015", "calibrated_for": {"resolution": 20, "time_step": "60 s"}}
        self.assertEqual(self.flow(parameters=suited, **keys).warnings, [])

    def test_lava_that_is_there_already_flows_on(self):
        self.write(grid_text(lambda *cell: 20 * (cell == (5, 10))), "liquid.asc")
        self.write(grid_text(lambda *cell: 1360), "hot.asc")
        flow = self.flow(vents=[], initial={"liquid": "liquid.asc", "temperature": "hot.asc"})
        self.assertAlmostEqual(flow.volume["solid"], 2000)
        self.assertGreater(flow.front(), 7)


if __name__ == "__main__":
    unittest.main()
