"""GDAL writes what the library reads, and reads what it writes."""

import array
import json
import math
import os
import random
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CONVERT = Path(os.environ["CONVERT"]).resolve()
# More than one tile of ours each way, and no multiple of any tile's side.
COLUMNS, ROWS = 291, 263
WEST, SOUTH, CELL = 499547.5, 4174982.5, 10
EAST, NORTH = WEST + COLUMNS * CELL, SOUTH + ROWS * CELL
PLACE = [WEST, CELL, 0, NORTH, 0, -CELL]
HEIGHTS = [
    None if (row, column) in [(0, 0), (5, 7)] or (row < 16 and column >= 288) else value
    for row in range(ROWS)
    for column in range(COLUMNS)
    for value in [(3 * row + column * column) % 101]
]
UTM = "-a_srs EPSG:32633"
CUSTOM = "'+proj=tmerc +lon_0=14.2 +k=0.9999 +x_0=123000 +ellps=intl +units=m'"


def grid_text(values, columns=COLUMNS):
    header = f"ncols {columns}\nnrows {len(values) // columns}\nxllcorner {WEST}\n"
    header += f"yllcorner {SOUTH}\ncellsize {CELL}\nNODATA_value 120\n"
    return header + " ".join(str(120 if value is None else value) for value in values) + "\n"


class GdalCase(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "source.asc").write_text(grid_text(HEIGHTS))

    def run_here(self, words):
        environment = {**os.environ, "GDAL_PAM_ENABLED": "NO"}
        return subprocess.run(
            words, cwd=self.folder, env=environment, capture_output=True, text=True, check=False
        )

    def gdal(self, command):
        done = self.run_here(shlex.split(command))
        self.assertEqual(done.returncode, 0, done.stderr)
        self.complaints = done.stderr
        return done.stdout

    def translate(self, options, name="in.tif"):
        self.gdal(f"gdal_translate {options} source.asc {shlex.quote(name)}")
        return name

    def convert(self, *paths, status=0):
        done = self.run_here([CONVERT, *paths])
        self.assertEqual((done.returncode, done.stderr), (status, ""), done.stdout)
        return done.stdout

    def info(self, name):
        facts = json.loads(self.gdal(f"gdalinfo -json -proj4 {name}"))
        self.assertEqual(self.complaints, "")
        return facts

    def cells(self, name):
        self.gdal(f"gdal_translate -of ENVI -ot Float64 {name} cells.raw")
        values = array.array("d", (self.folder / "cells.raw").read_bytes())
        return [None if math.isnan(value) else value for value in values]

    def converted(self, name):
        self.convert(name, "out.tif")
        return (self.folder / "out.tif").read_bytes()

    def with_transform(self, numbers):
        self.translate(f"-of VRT {UTM}", "in.vrt")
        start, rest = (self.folder / "in.vrt").read_text().split("<GeoTransform>")
        middle = "<GeoTransform>" + ",".join(map(str, numbers))
        (self.folder / "in.vrt").write_text(start + middle + rest[rest.index("</Geo") :])
        self.gdal("gdal_translate in.vrt in.tif")
        return "in.tif"

    def assert_mended(self, name, parts):
        """The file is refused, and the command in the message makes one that is read."""
        message = self.convert(name, "out.tif", status=2)
        for part in parts:
            self.assertIn(part, message)
        command = message.rsplit(": ", 1)[1]
        self.gdal(command)
        self.convert(command.split()[-1], "out.tif")


class Rasters(GdalCase):
    def test_every_encoding_gives_the_same_terrain(self):
        expected = self.converted(self.translate(UTM))
        self.assertEqual(self.cells("out.tif"), HEIGHTS)
        facts = self.info("out.tif")
        self.assertEqual(facts["geoTransform"], PLACE)
        self.assertEqual(facts["stac"]["proj:epsg"], 32633)
        self.assertEqual(facts["bands"][0]["noDataValue"], "NaN")
        tiles = "-co TILED=YES -co BLOCKXSIZE=32 -co BLOCKYSIZE=16"
        for options in [
            "-ot Byte -co COMPRESS=PACKBITS",
            "-ot Int16 -co COMPRESS=LZW -co PREDICTOR=2 -co ENDIANNESS=BIG",
            f"-ot UInt16 {tiles} -co SPARSE_OK=YES",
            "-ot UInt32 -co COMPRESS=ZSTD -co BIGTIFF=YES -co BLOCKYSIZE=999",
            f"-ot Float32 {tiles} -co COMPRESS=DEFLATE -co PREDICTOR=3",
            "-ot Float64 -co COMPRESS=LERC -mo AREA_OR_POINT=Point",
            "-ot Float32 -of COG -co BLOCKSIZE=128",
            "-ot Int16 -scale 0 1 -80 -76 -a_scale 0.25 -a_offset 20 -a_nodata -32768",
            "-ot Float32 -a_nodata nan",
        ]:
            with self.subTest(options):
                if "-a_nodata" in options:
                    value = options.split()[-1]
                    self.gdal(
                        f"gdalwarp -overwrite -ot Float32 -dstnodata {value} source.asc w.tif"
                    )
                    self.gdal(f"gdal_translate {UTM} {options} w.tif in.tif")
                else:
                    self.translate(f"{UTM} {options}")
                self.assertTrue(self.converted("in.tif") == expected)

    def test_a_rounded_no_data_value_still_matches(self):
        for value in ["-3.40282e+38", "-999.9"]:
            self.gdal(f"gdalwarp -overwrite -ot Float32 -dstnodata {value} source.asc in.tif")
            self.gdal("gdal_translate in.tif in.asc")
            for name in ["in.tif", "in.asc"]:
                self.assertTrue(self.converted(name) == self.converted("source.asc"), name)

    def test_south_up_is_turned_over(self):
        self.converted(self.with_transform([WEST, CELL, 0, SOUTH, 0, CELL]))
        self.assertEqual(self.info("out.tif")["geoTransform"], PLACE)
        rows = [HEIGHTS[row * COLUMNS : (row + 1) * COLUMNS] for row in reversed(range(ROWS))]
        self.assertEqual(self.cells("out.tif"), [value for row in rows for value in row])

    def test_the_coordinate_system_is_kept(self):
        for system, name in [
            ("EPSG:32733", "south.asc"),
            ("EPSG:3004", "italy.asc"),
            (CUSTOM, "custom.asc"),
            (CUSTOM, "custom.tif"),
            ("EPSG:32633+5773", "compound.tif"),
        ]:
            with self.subTest(name):
                self.converted(self.translate(f"-a_srs {system}", name))
                before, after = self.info(name), self.info("out.tif")
                self.assertEqual(after["geoTransform"], PLACE)
                self.assertIn("+proj=", before["coordinateSystem"]["proj4"])
                self.assertEqual(*(x["coordinateSystem"]["proj4"] for x in (before, after)))

    def test_each_dialect_of_prj_gives_the_code(self):
        expected = self.converted(self.translate("", "in.asc"))
        for dialect in ["wkt1", "wkt2", "wkt_esri"]:
            (self.folder / "in.prj").write_text(self.gdal(f"gdalsrsinfo -o {dialect} EPSG:32633"))
            self.assertTrue(self.converted("in.asc") != expected)
            self.assertEqual(self.info("out.tif")["stac"]["proj:epsg"], 32633)

    def test_heights_in_feet_are_converted(self):
        for name in ["in.tif", "in.asc"]:
            self.converted(self.translate("-a_srs EPSG:26905+6360", name))
            self.assertAlmostEqual(self.cells("out.tif")[10], 100 * 1200 / 3937, places=9)
            self.assertEqual(self.info("out.tif")["stac"]["proj:epsg"], 26905)

    def test_refusals_name_a_command_that_mends_the_file(self):
        etna, fuego = "14.9 37.8 14.9291 37.7737", "-70.9 -16.2 -70.8709 -16.2263"
        for options, name, parts in [
            (f"-a_srs EPSG:4326 -a_ullr {etna}", "it's.tif", ["is in degrees", "EPSG:32633"]),
            (f"-a_srs EPSG:4326 -a_ullr {fuego}", "a.asc", ["is in degrees", "EPSG:32719"]),
            (f"-a_ullr {etna}", "b.asc", ["seems to be in degrees", "-tr 11 11"]),
            (f"-a_ullr {WEST} {NORTH} {EAST} {SOUTH - 263}", "c.asc", ["10 by 11 m", "square"]),
            ("-b 1 -b 1 -b 1", "d.tif", ["several bands"]),
            ("-ot Byte -co NBITS=7", "e.tif", ["8, 16, 32 or 64 bits"]),
            ("-co PROFILE=BASELINE -co TFW=YES", "f.tif", ["not georeferenced"]),
            ("-of HFA", "g.img", ["neither a GeoTIFF nor an ESRI ASCII grid"]),
            ("-a_nodata none -mask 1 --config GDAL_TIFF_INTERNAL_MASK YES", "h.tif", ["mask"]),
        ]:
            with self.subTest(name):
                for old in ["projected.tif", "converted.tif"]:
                    (self.folder / old).unlink(missing_ok=True)
                self.assert_mended(self.translate(options, name), parts)
        self.assert_mended(self.with_transform([WEST, 8, 6, NORTH, 6, -8]), ["rotated"])

    def test_feet_are_refused(self):
        for code, name in [("2227", "a.asc"), ("2227", "b.tif"), ("2227+6360", "c.tif")]:
            self.translate(f"-a_srs EPSG:{code}", name)
            self.assertIn("coordinates in feet", self.convert(name, "out.tif", status=2))

    def test_a_bare_code_gets_a_warning_whose_command_shows_the_feet(self):
        name = self.translate("-a_srs EPSG:2227 -co GEOTIFF_VERSION=1.1")
        self.gdal(self.convert(name, "out.tif").rsplit(": ", 1)[1])
        self.assertIn("coordinates in feet", self.convert("stated.tif", "out.tif", status=2))

    def test_a_cut_off_file_is_refused_in_silence(self):
        whole = (self.folder / self.translate(f"{UTM} -co COMPRESS=LZW")).read_bytes()
        for data in [whole, self.converted("in.tif")]:
            for length in [2, 7, 100, 400, len(data) // 2, len(data) - 9]:
                (self.folder / "cut.tif").write_bytes(data[:length])
                self.assertIn("cut off", self.convert("cut.tif", "no.tif", status=2))

    def test_a_huge_file_is_refused_before_it_is_read(self):
        sparse = "-co SPARSE_OK=YES -co TILED=YES -co BLOCKXSIZE=4096 -co BLOCKYSIZE=4096"
        self.gdal(f"gdal_create -outsize 90000 90000 -a_ullr 0 90000 90000 0 {sparse} in.tif")
        self.assertIn("90000 by 90000 cells", self.convert("in.tif", "out.tif", status=2))

    def test_even_tiles_keep_their_own_values(self):
        values = [[0, 0, None, None, 7][column // 256] for column in range(1100)] * 3
        (self.folder / "even.asc").write_text(grid_text(values, 1100))
        self.assertLess(len(self.converted("even.asc")), 6000)
        self.assertEqual(self.cells("out.tif"), values)


class Shapes(GdalCase):
    def test_an_outline_is_valid_and_holds_just_the_covered_cells(self):
        chance = random.Random(1)
        # From scattered cells to a sheet with holes, so that corners meet in every way.
        covered = [int(chance.random() < (i % 90) / 85) for i in range(90 * 40)]
        (self.folder / "source.asc").write_text(grid_text(covered, 90))
        self.convert(self.translate(UTM), "flow.geojson")
        query = (
            "select ST_IsValid(geometry), ST_Area(geometry), area_m2, ST_SRID(geometry) from flow"
        )
        table = self.gdal(f"ogr2ogr -f CSV /vsistdout/ flow.geojson -dialect sqlite -sql '{query}'")
        area = sum(covered) * CELL**2
        self.assertEqual(table.splitlines()[-1].replace('"', ""), f"1,{area},{area},32633")
        extent = f"-te {WEST} {SOUTH} {WEST + 900} {SOUTH + 400} -ts 90 40"
        self.gdal(f"gdal_rasterize -burn 1 {extent} flow.geojson burnt.tif")
        self.assertEqual(self.cells("burnt.tif"), covered)
        self.convert("in.tif", "filled.tif", "flow.geojson")
        self.assertEqual(self.cells("filled.tif"), covered)

    def test_an_outline_without_a_code_is_not_taken_for_degrees(self):
        for options, name, part in [("", "a.asc", "ENGCRS"), (f"-a_srs {CUSTOM}", "b.asc", "14.2")]:
            self.convert(self.translate(options, name), "flow.geojson")
            self.assertIn(part, self.gdal("ogrinfo -so -al flow.geojson"))

    def test_degrees_land_where_gdal_puts_them(self):
        ring = [[WEST - 50, SOUTH + 99], [EAST - 333, SOUTH + 7], [EAST + 3e5, NORTH + 3e5]]
        shape = {"type": "Polygon", "coordinates": [[*ring, ring[0]]]}
        (self.folder / "map.geojson").write_text(json.dumps(shape))
        for code, options in [(32633, ""), (32719, "-lco RFC7946=YES"), (25832, "")]:
            name = f"{code}.geojson"
            digits = "-lco COORDINATE_PRECISION=12"
            self.gdal(
                f"ogr2ogr -s_srs EPSG:{code} -t_srs CRS:84 {options} {digits} {name} map.geojson"
            )
            printed = self.convert(self.translate(f"-a_srs EPSG:{code}"), "filled.tif", name)
            for found, given in zip(printed.split(), sum([*ring, ring[0]], []), strict=True):
                self.assertAlmostEqual(float(found), given, delta=1e-3)
        extent = f"-te {WEST} {SOUTH} {EAST} {NORTH} -ts {COLUMNS} {ROWS}"
        self.gdal(f"gdal_rasterize -burn 1 {extent} map.geojson burnt.tif")
        self.assertEqual(self.cells("filled.tif"), self.cells("burnt.tif"))

    def test_the_command_for_another_system_mends_the_file(self):
        (self.folder / "vent.geojson").write_text('{"type": "Point", "coordinates": [15, 37.7]}')
        message = self.convert(
            self.translate("-a_srs EPSG:3004"), "a.tif", "vent.geojson", status=2
        )
        self.gdal(message.rsplit(": ", 1)[1])
        east = float(self.convert("in.tif", "a.tif", "projected.geojson").split()[0])
        self.assertAlmostEqual(east, 2520000, delta=200)


if __name__ == "__main__":
    if not shutil.which("gdal_translate"):
        print("GDAL's programs are not installed")
        sys.exit(77)
    unittest.main()
