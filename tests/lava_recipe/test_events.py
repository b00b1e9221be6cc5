"""Vents, barriers and terrains: typed or drawn in a GIS, there at first or coming later."""

import unittest

from valley import COLUMNS, RATE, ROWS, VOLUME, ValleyCase, grid_text, height, layer, place

DAM = [place(14, 0), place(14, ROWS - 1)]


def dammed(column, row):
    return height(column, row) + 40 * (column == 14)


class Events(ValleyCase):
    def test_a_dam_holds_what_comes_after_it(self):
        def with_dam(start):
            return self.flow(barriers=[{"line": DAM, "height": 40, "start": start}])

        early, late, useless = with_dam("0 h"), with_dam("3 h"), with_dam("100 d")
        self.assertEqual(early.front(), 13)
        self.assertTrue(14 < late.front() < useless.front())
        self.assertEqual(late.warnings, [])
        self.assertIn("starts after the run has ended", useless.warnings[0])
        self.write(grid_text(dammed), "dammed.asc")
        surveyed = self.flow(new_terrains=[{"file": "dammed.asc", "start": "3 h"}])
        self.assertEqual(surveyed.grid(), late.grid())

    def test_a_barrier_outlasts_a_new_terrain(self):
        barriers = [{"line": DAM, "height": 6}]
        again = [{"file": "valley.asc", "start": "10 min"}]
        flows = self.flow(barriers=barriers), self.flow(barriers=barriers, new_terrains=again)
        self.assertEqual(flows[0].grid(), flows[1].grid())

    def test_a_vent_opens_after_the_first_flow_has_frozen(self):
        first = {"at": place(5, 10), "rate": RATE}
        flow = self.flow(vents=[first, {"at": place(7, 3), "rate": RATE, "start": "60 d"}])
        self.assertAlmostEqual(flow.volume["solid"], 2 * VOLUME)
        self.assertEqual(flow.grid("arrival.tif")[3 * COLUMNS + 7], 60 * 86400 + 120)

    def test_shapes_from_qgis_are_those_typed(self):
        fissure, pit = [place(8, 6), place(8, 13)], [place(20, 8), place(24, 8), place(24, 12)]
        typed = self.flow(
            vents=[
                {"at": place(5, 10), "rate": {**RATE, "scale": 0.5}},
                {"line": fissure, "rate": RATE, "start": "1 h"},
            ],
            barriers=[
                {"line": DAM, "height": 3, "width": 25, "start": "2 h"},
                {"polygon": pit, "height": -4},
            ],
        )
        vents = [
            ("Point", [*place(5, 10), 2900], {"Scale": 0.5, "start": None}),
            ("MultiLineString", [fissure], {"Scale": None, "start": "1 h"}),
        ]
        barriers = [
            ("LineString", DAM, {"name": "dam", "height": 3.0, "width": 25, "start": "2 h"}),
            ("LineString", fissure, {"name": "unused", "height": 50}),
            ("MultiPolygon", [[[*pit, pit[0]]]], {"name": "pit", "height": None}),
        ]
        self.write(layer(*vents), "vents.geojson")
        self.write(layer(*barriers), "works.geojson")
        self.write("hours;rate (m3/h)\r\n0;3600\r\n4;3600\r\n", "rates.csv")
        keys = {
            "vents": [{"file": "vents.geojson", "rate": {"file": "rates.csv"}}],
            "barriers": [
                {"file": "works.geojson", "name": "dam"},
                {"file": "works.geojson", "name": "pit", "height": -4},
            ],
        }
        self.assertAlmostEqual(typed.volume["emitted"], 1.5 * VOLUME)
        self.assertEqual(self.flow(**keys).grid(), typed.grid())

        self.gdal("ogr2ogr -lco RFC7946=YES degrees.geojson vents.geojson")
        self.write(self.gdal("gdalsrsinfo -o wkt_esri EPSG:32633"), "valley.prj")
        keys["vents"][0]["file"] = "degrees.geojson"
        self.assertEqual(self.flow(**keys).grid(), typed.grid())

    def test_the_parts_of_a_fissure_share_its_rate(self):
        parts = [[place(5, 9), place(5, 10)], [place(40, 8), place(40, 11)]]
        self.write(layer(("MultiLineString", parts, {})), "fissure.geojson")
        cells = self.flow(vents=[{"file": "fissure.geojson", "rate": RATE}], steps=1).cells()
        self.assertAlmostEqual(sum(cells.values()), 1.2)
        self.assertAlmostEqual(sum(h for (column, _), h in cells.items() if column < 20), 0.3)

    def test_each_form_of_a_rate(self):
        self.write("date,east,west\n2006-07-14 00:00,7,4\n2006-07-14 02:00,7,2\n", "rates.csv")
        table = {"file": "rates.csv", "column": "west"}
        # The volume that the first hour brings.
        forms = [
            ({"constant": "7200 m3/h", "duration": "30 min"}, 3600),
            ({"volume": "0.01 Mm3", "duration": "4 h"}, 2500),
            ({"volume": 8000, "duration": "4 h", "peak": 0.5}, 1000),
            ({"steps": [1, 0, 2, 9], "every": "20 min"}, 3600),
            ({"points": [["30 min", 0], ["90 min", 4]]}, 1800),
            (table, 12600),
            ({**table, "between": "steps", "scale": 0.5}, 7200),
        ]
        self.write(grid_text(lambda c, r: 99 * (c % 8 == 0 or not 2 < r < 18)), "pens.asc")
        vents = [{"at": place(8 * i + 4, 10), "rate": form} for i, (form, _) in enumerate(forms)]
        cells = self.flow(terrain="pens.asc", vents=vents, end="1 h").cells()
        for pen, (form, volume) in enumerate(forms):
            found = 100 * sum(h for (column, _), h in cells.items() if column // 8 == pen)
            self.assertAlmostEqual(found, volume, msg=form)


if __name__ == "__main__":
    unittest.main()
