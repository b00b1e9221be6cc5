"""Each mistake in a lava recipe is named before anything runs."""

import unittest

from valley import RATE, ValleyCase, grid_text, height, layer, place


def vent(**keys):
    return {"vents": [{"at": place(5, 10), "rate": RATE, **keys}]}


def drawn(name):
    return {"vents": [{"file": name, "rate": RATE}]}


class BadInput(ValleyCase):
    def refuse(self, cases):
        for keys, *parts in cases:
            with self.subTest(keys):
                arguments = ["run", self.recipe(**keys), "--out", "out"]
                self.assert_refused(arguments, ["flow.yaml:", *parts])

    def terrain(self, name, text):
        return {"terrain": self.write(text, name)}

    def test_terrains(self):
        whole = grid_text()
        degrees = grid_text(cell="cellsize 0.0001", corner=(15, 37.7))
        self.refuse(
            [
                (self.terrain("a.asc", degrees), "in degrees", "gdalwarp", "-t_srs EPSG:32633"),
                (self.terrain("b.asc", grid_text(cell="dx 10\ndy 12")), "10 by 12 m", "square"),
                (self.terrain("c.asc", whole[: len(whole) // 2]), "cut off", "ends in row 11"),
                (self.terrain("d.asc", whole.replace("nrows 21", "nrows 22")), "short"),
                (self.terrain("e.asc", whole[:30]), "e.asc:3"),
                (self.terrain("f.asc", grid_text(lambda *_: "nan")), "every cell is NODATA"),
                ({"terrain": "missing.tif"}, "missing.tif", "No such file"),
            ]
        )

    def test_vents(self):
        holed = self.terrain("a.asc", grid_text(lambda c, r: -9999 if c == 9 else height(c, r)))
        self.write(layer(("Point", place(5, 10), {}), ("Point", place(5, 99), {})), "a.geojson")
        self.write(layer(("Point", place(5, 10), {"start": 3})), "b.geojson")
        self.refuse(
            [
                (vent(at=place(60, 10)), "outside the map", "x from 500000 to 500600"),
                (vent(at=[15, 37.7]), "outside the map", "longitude and latitude"),
                (vent(at=place(0, 10)), "on the map's edge"),
                ({**holed, **vent(at=place(9, 10))}, "on NODATA"),
                ({**holed, "vents": [{"line": [place(5, 9), place(14, 9)], "rate": RATE}]}, "vent"),
                (drawn("a.geojson"), "a.geojson, feature 2", "outside the map"),
                (drawn("b.geojson"), 'start is "3"', "with its unit"),
                (drawn("vents.shp"), "ogr2ogr converted.geojson vents.shp"),
                ({"vents": []}, "there is no lava"),
            ]
        )

    def test_rates(self):
        self.write("time (h),rate\n0,1\n2,-0.5\n", "rates.csv")
        self.refuse(
            [
                ({"vents": [{"at": place(5, 10)}]}, "the vent has no rates"),
                (vent(rate={**RATE, "constant": -1}), "constant is", "-1"),
                (vent(rate={"steps": [1, -2], "every": "1 h"}), "a rate is", "-2"),
                (vent(rate={"steps": [], "every": "1 h"}), "needs a list of rates"),
                (vent(rate={"file": "rates.csv"}), "rates.csv:3: the rate is -0.5"),
                (vent(rate={"constant": 1}), 'needs the key "duration"'),
                (vent(rate={"points": [["2 h", 1], ["1 h", 1]]}), "earlier than"),
            ]
        )

    def test_the_rest(self):
        self.write(grid_text(cell="cellsize 20"), "coarse.asc")
        self.write(grid_text(lambda *_: 0), "bare.asc")
        line = [place(9, 1), place(9, 19)]
        self.refuse(
            [
                ({"barriers": [{"line": line}]}, "needs a height"),
                ({"barriers": [{"line": [[0, 0], [9, 9]], "height": 1}]}, "outside the map"),
                ({"new_terrains": [{"file": "coarse.asc", "start": "1 h"}]}, "gdalwarp -te"),
                ({"mapped_flow": "bare.asc"}, "covers no cell"),
                ({"mapped_flow": "flow.gpkg"}, "ogr2ogr"),
                ({"initial": {"liquid": "valley.asc"}}, "a negative value"),
                ({"parameters": {"vent_temperature": "800 C"}}, "above solid_temperature"),
                ({"parameters": {"coling": 3}}, 'did you mean "cooling"'),
                ({"parameters": {"cooling": 0}}, 'give "end"'),
                ({"end": "10 s"}, "a time step, 120 s"),
            ]
        )


if __name__ == "__main__":
    unittest.main()
