"""Runs inside KLayout, which has found the plug-in as a package. See in_klayout.sh."""

import faulthandler
import math
import os
import signal
import sys
import unittest
from pathlib import Path
from unittest.mock import patch

import pya

sys.path.insert(0, str(Path(__file__).resolve().parent))
from driver import (  # noqa: E402
    dialog,
    etch,
    main_window,
    notes,
    open_dialog,
    show_layout,
    start,
    wait_for_picture,
    wait_until,
    widget,
)

HOME = Path(os.environ["KLAYOUT_HOME"])
# KOH at 30 wt% and 70 °C, as in docs/wet-etch.md.
RATE_100_UM_PER_MIN, CORNER_RATIO = 0.797, 1.87


def outline(cell, number, datatype):
    """Its polygons in µm, from left to right."""
    shapes = cell.shapes(cell.layout().find_layer(number, datatype)).each()
    return sorted((shape.dpolygon for shape in shapes), key=lambda polygon: polygon.bbox().left)


def layer_numbers(layout):
    return sorted((info.layer, info.datatype) for info in layout.layer_infos())


def region_shown():
    dialog().follow_layout()
    return [float(widget(key).text) for key in ("x0", "y0", "x1", "y1")]


class Dialog(unittest.TestCase):
    def setUp(self):
        self.open_pit()
        open_dialog()
        from surfsim_klayout.settings import DEFAULTS

        dialog().form.write(DEFAULTS | {"thickness": "30", "resolution": "1", "time": "10"})

    def tearDown(self):
        widget("close").click()
        main_window.close_all()

    def open_pit(self, **how):
        self.view, self.layout, self.top = show_layout(**how)
        self.mask = self.layout.layer(1, 0)
        self.top.shapes(self.mask).insert(pya.DBox(0, 0, 40, 32))

    def assert_box(self, polygon, expected, within_um=1.0):
        """One cell is what docs/wet-etch.md promises of an edge."""
        print(f"\n{polygon.bbox()}, expected {expected}")
        self.assertTrue(polygon.is_box(), polygon)
        for side in ("left", "bottom", "right", "top"):
            found_um = getattr(polygon.bbox(), side)
            self.assertAlmostEqual(found_um, getattr(expected, side), delta=within_um)

    def test_a_pit_and_a_mesa_match_their_closed_forms(self):
        main_window.close_all()
        view, layout, top = show_layout(dbu=0.00025)
        mask = layout.layer(1, 0)
        # The pit is two paths, in an array in a cell that is turned and magnified.
        bar, pair = layout.create_cell("BAR"), layout.create_cell("PAIR")
        bar.shapes(mask).insert(pya.DPath([pya.DPoint(0, 4), pya.DPoint(20, 4)], 8))
        steps = (pya.DVector(0, 8), pya.DVector(), 2, 1)
        pair.insert(pya.DCellInstArray(bar.cell_index(), pya.DTrans(), *steps))
        top.insert(pya.DCellInstArray(pair.cell_index(), pya.DCplxTrans(2, 90, False, -20, 30)))
        pit, mesa = pya.DBox(-52, 30, -20, 70), pya.DBox(16, 16, 96, 96)
        moat = pya.DPolygon(mesa.enlarged(16, 16))
        moat.insert_hole(mesa)
        top.shapes(mask).insert(moat)
        top.shapes(mask).insert(pya.DText("label", -10, 50))
        view.add_missing_layers()
        ruler = pya.Annotation()
        ruler.p1, ruler.p2 = pya.DPoint(118, -6), pya.DPoint(-58, 118)
        view.insert_annotation(ruler)

        self.assertIn("New layers: 1000/0 rim, 1000/1 floor.", etch(region="ruler", time="10,0"))
        depth_um = 10 * RATE_100_UM_PER_MIN
        inset_um = depth_um / math.sqrt(2)
        (pit_rim, moat_rim), (pit_floor, moat_floor) = outline(top, 1000, 0), outline(top, 1000, 1)
        self.assert_box(pit_rim, pit)
        self.assert_box(pit_floor, pit.enlarged(-inset_um, -inset_um))
        self.assertEqual((moat_rim.holes(), moat_floor.holes()), (1, 1))
        self.assertLess(moat_rim.num_points(), 30)
        left = pya.DPolygon([*moat_rim.each_point_hole(0)]).to_itype(layout.dbu)
        for corner in pya.DPolygon(mesa).each_point_hull():
            diagonal = pya.DEdge(corner, mesa.center()).to_itype(layout.dbu)
            (inside,) = (pya.Edges(diagonal) & pya.Region(left)).each()
            retreat_um = (diagonal.length() - inside.length()) * layout.dbu
            print(f"a corner retreats {retreat_um:.2f} µm, expected {CORNER_RATIO * depth_um:.2f}")
            self.assertAlmostEqual(retreat_um, CORNER_RATIO * depth_um, delta=1.5)

        self.check_pictures()
        self.assertEqual(len([*view.each_layer()]), 3)
        main_window.manager().undo()
        self.assertEqual((layer_numbers(layout), len([*view.each_layer()])), ([(1, 0)], 1))
        main_window.manager().redo()
        self.assertEqual(outline(top, 1000, 0), [pit_rim, moat_rim])

    def check_pictures(self):
        def colours(image):
            rows, columns = range(0, image.height(), 16), range(0, image.width(), 16)
            return len({image.pixel(x, y) for x in columns for y in rows})

        self.assertGreater(colours(wait_for_picture()), 50)
        widget("view").currentIndex = widget("view").findData("sections")
        saved = HOME / "größe 1.png"

        def answer():
            chooser = pya.QApplication.activeModalWidget()
            chooser.findChild("fileNameEdit").text = str(saved.with_suffix(""))
            chooser.accept()

        timer = pya.QTimer()
        timer.singleShot, timer.timeout = True, answer
        timer.start(0)
        widget("save").click()
        wait_until(lambda: "Saved" in notes())
        self.assertTrue(saved.is_file(), notes())
        self.assertGreater(colours(pya.QImage(str(saved))), 10)

    def test_a_hole_from_the_bottom_in_viewer_mode(self):
        main_window.close_all()
        self.open_pit(dbu=0.01, editable=False)
        self.layout.layer(1000, 7)
        said = etch(side="bottom", thickness="12", until="depth", depth="14")
        self.assertIn("New layers: 1001/2 through, 1001/3 bottom rim.", said)
        self.assertIn("viewer mode", said)
        opening, inset_um = pya.DBox(0, 0, 40, 32), 12 / math.sqrt(2)
        self.assert_box(*outline(self.top, 1001, 3), opening)
        self.assert_box(*outline(self.top, 1001, 2), opening.enlarged(-inset_um, -inset_um))

    def test_both_faces_in_a_calibrated_bath(self):
        self.top.shapes(self.layout.layer(2, 0)).insert(pya.DBox(10, 0, 40, 20))
        bath = HOME / "my bath.yaml"
        rates = {"1, 0, 0": 2, "1, 1, 0": 3.6, "1, 1, 1": 0.01}
        planes = "".join(f"- {{plane: [{hkl}], rate: {rate}}}\n" for hkl, rate in rates.items())
        bath.write_text(f"etchant_format: 1\nname: mine\nplanes:\n{planes}")
        etch(side="both", bottom_layer="2/0", etchant="", calibration=str(bath), time="2")
        inset_um = 4 / math.sqrt(2)
        for datatype, opening in ((1, pya.DBox(0, 0, 40, 32)), (4, pya.DBox(10, 0, 40, 20))):
            (floor,) = outline(self.top, 1000, datatype)
            self.assert_box(floor, opening.enlarged(-inset_um, -inset_um))

    def test_the_layout_is_closed_meanwhile(self):
        start(time="1")
        main_window.close_all()
        self.open_pit()
        wait_until(lambda: widget("etch").enabled)
        self.assertIn("no layer was added", notes())
        self.assertEqual(layer_numbers(self.layout), [(1, 0)])

    def test_a_script_deletes_the_cell(self):
        self.layout.create_cell("OTHER")
        self.layout.delete_cell(self.top.cell_index())
        self.assertIn("has been deleted", etch())

    def test_cancel(self):
        start(drawn="covered", thickness="200", resolution="0.4", time="200")
        worker, bar = dialog().worker, widget("progress")
        wait_until(lambda: bar.format.startswith("Etching") and bar.value > 0)
        self.assertFalse(widget("etch").enabled)
        # So that only the library's own answer can end it.
        with patch("surfsim_klayout.link.PATIENCE_S", math.inf):
            widget("cancel").click()
        self.assertIn("Cancelled", notes())
        self.assertTrue(widget("etch").enabled)
        wait_until(lambda: not dialog().leaving)
        self.assertEqual(worker.process.returncode, 0)
        self.assertFalse(worker.folder.exists())
        self.assertEqual(layer_numbers(self.layout), [(1, 0)])

    def test_a_worker_that_does_not_answer_is_ended(self):
        start()
        worker = dialog().worker
        worker.process.send_signal(signal.SIGSTOP)
        with patch("surfsim_klayout.link.PATIENCE_S", 0):
            widget("cancel").click()
        wait_until(lambda: not dialog().leaving)
        self.assertEqual(worker.process.returncode, -signal.SIGKILL)
        self.assertFalse(worker.folder.exists())

    def test_a_worker_that_dies_is_reported(self):
        start()
        dialog().worker.process.kill()
        wait_until(lambda: widget("etch").enabled)
        self.assertIn("ended unexpectedly", notes())

    def test_regions(self):
        self.top.shapes(self.layout.layer(2, 0)).insert(pya.DBox(-100, -50, 100, 50))
        self.assertEqual(region_shown(), [-10, -10, 50, 42])
        dialog().form.write({"region": "cell"})
        self.assertEqual(region_shown(), [-100, -50, 100, 50])
        dialog().form.write({"region": "view"})
        self.view.zoom_box(pya.DBox(500, 500, 600, 600))
        self.assertTrue(pya.DBox(*region_shown()).contains(pya.DPoint(550, 550)))
        self.assertIn("no shapes in the region", etch())
        self.assertIn("Nothing is selected", etch(region="selection"))
        self.assertIn("Draw a ruler", etch(region="ruler"))

        part = self.layout.create_cell("PART")
        chosen = pya.ObjectInstPath()
        chosen.top, chosen.layer = self.top.cell_index(), self.mask
        chosen.shape = part.shapes(self.mask).insert(pya.DBox(0, 0, 8, 4))
        placed = self.top.insert(pya.DCellInstArray(part.cell_index(), pya.DTrans(1, False, 70, 0)))
        chosen.append_path(pya.InstElement(placed))
        self.view.object_selection = [chosen]
        self.assertEqual(region_shown(), [66, 0, 70, 8])
        dialog().form.write({"region": "selection"})
        self.assertEqual(region_shown(), [64, -2, 72, 10])

    def test_bad_input_gets_a_message(self):
        self.layout.layer(5, 0)
        typed = {"region": "typed", "x0": "0", "y0": "0"}
        for entries, message in (
            ({"layer": "5/0"}, "Layer 5/0 has no shapes"),
            ({"time": "<b>1 h"}, 'The time is "<b>1 h"'),
            (typed | {"x1": "0", "y1": "9"}, "needs an area"),
            (typed | {"x1": "1e12", "y1": "9"}, "where this layout ends"),
            (typed | {"x1": "1e6", "y1": "1e6", "resolution": "0,5"}, "0.5 µm makes 2e+06 x"),
            ({"etchant": "", "calibration": str(HOME / "bäd.yaml")}, "bäd.yaml"),
        ):
            with self.subTest(message):
                dialog().follow_layout()
                before = dialog().form.read()
                self.assertIn(message, etch(**entries))
                dialog().form.write(before)
        self.assertEqual(layer_numbers(self.layout), [(1, 0), (5, 0)])
        main_window.close_all()
        self.assertIn("Open a layout", etch())

    def test_a_vast_array_is_refused(self):
        dot = self.layout.create_cell("DOT")
        dot.shapes(self.mask).insert(pya.Box(0, 0, 1, 1))
        steps = (pya.Vector(2, 0), pya.Vector(0, 2), 10**6, 10**6)
        with patch("surfsim_klayout.source.MOST_SHAPES", 1000):
            array = self.top.insert(pya.CellInstArray(dot.cell_index(), pya.Trans(), *steps))
            start()
            array.delete()
        self.assertIn("over 1000 shapes", notes())

    def test_a_missing_library_or_driver_is_named(self):
        with patch.dict(os.environ, SURFSIM_LIBRARY_PATH=str(HOME)):
            self.assertIn("is not in SURFSIM_LIBRARY_PATH", etch())
        with patch.dict(os.environ, OCL_ICD_VENDORS=str(HOME)):
            self.assertIn("pocl-opencl-icd", etch())

    def test_settings_are_remembered(self):
        dialog().form.write({"etchant": "TMAH", "temperature": "85,5", "orientation": "3 1 1"})
        dialog().follow_layout()
        chosen = dialog().form.read()
        widget("close").click()
        dialog().form.write({"etchant": "KOH", "temperature": "", "orientation": "100"})
        application, path = pya.Application.instance(), str(HOME / "saved")
        application.write_config(path)
        application.set_config("surfsim-wet-etch", "")
        application.read_config(path)
        open_dialog()
        self.assertEqual(dialog().form.read(), chosen)


# KLayout does not end on SIGTERM.
faulthandler.dump_traceback_later(int(os.environ.get("TEST_LIMIT_S", 500)), file=2, exit=True)
tests = unittest.defaultTestLoader.loadTestsFromTestCase(Dialog)
if not unittest.TextTestRunner(sys.stdout, verbosity=2).run(tests).wasSuccessful():
    raise RuntimeError("the dialog's tests failed")
