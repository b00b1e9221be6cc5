"""The dialog's entries. Each widget is named after its key in the settings."""

from collections.abc import Callable
from typing import Any

import pya

from .settings import CORNERS, DEFAULTS, Settings

REGIONS = {
    "layer": "Around the mask's shapes",
    "selection": "Around the selection",
    "ruler": "Ruler or selected box",
    "view": "Visible area",
    "cell": "Cell's extent",
    "typed": "As typed",
}
ETCHANTS = {"KOH": "KOH", "TMAH": "TMAH", "isotropic": "Isotropic", "": "Calibration file"}
ENDS = {"time": "After a time", "depth": "At a depth", "through": "When through"}
SIDES = {"top": "Top", "bottom": "Bottom", "both": "Both"}
TIPS = {
    "drawn": "Whether the layer's shapes are holes in the mask, or the mask itself",
    "side": "The face to mask and etch. A bottom mask is drawn as seen from the top",
    "region": "The part that is simulated. Beyond its sides the layout is taken to be mirrored",
    "orientation": "Miller indices of the top face",
    "x_axis": "The crystal direction of the layout's x axis, such as 0 1 1",
    "resolution": "The edge of a cell. Outlines are good to 1 or 2 cells",
    "device": "cpu, gpu, gpu:1 or part of an OpenCL device's name",
    "calibration": "A file that `surfsim calibrate` has made from your own plane rates",
    "rate_100": "Scales every rate, so that (100) etches at this one",
    "corner_undercut": "A convex corner's retreat along its diagonal, over the depth",
    "depth": "Etches for as long as an open floor takes to sink this far",
}


def make_choice(parent: pya.QWidget, name: str, choices: dict[str, str]) -> pya.QComboBox:
    box = pya.QComboBox(parent)
    box.objectName = name
    for value, label in choices.items():
        box.addItem(label, value)
    return box


def choice_of(box: pya.QComboBox) -> str:
    return str(box.itemData(box.currentIndex) or "")


def make_button(parent: pya.QWidget, name: str, text: str, action: Callable[[], None]) -> Any:
    button = pya.QPushButton(text, parent)
    button.objectName, button.autoDefault = name, False
    button.clicked = action
    return button


class Form:
    """Calls `changed` when the user touches something that the region depends on."""

    def __init__(self, parent: pya.QWidget, changed: Callable[[], None]) -> None:
        self.widget = pya.QWidget(parent)
        self.entries: dict[str, Any] = {}
        self.rows: dict[str, Any] = {}
        self.column = pya.QVBoxLayout(self.widget)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.add_entries()
        self.column.addStretch(1)
        for key in ("side", "etchant", "until"):
            self.entries[key].currentIndexChanged = self.show_what_applies
        for key in ("layer", "bottom_layer", "side", "region"):
            self.entries[key].activated = changed
        for key in CORNERS:
            self.entries[key].textEdited = lambda: self.write({"region": "typed"})
            self.entries[key].editingFinished = changed

    def add_entries(self) -> None:
        self.group("Mask")
        self.row("Layer", self.choice("layer", {}))
        self.row(
            "Drawn, side",
            self.choice("drawn", {"open": "Open", "covered": "Covered"}),
            self.choice("side", SIDES),
        )
        self.row("Bottom layer", self.choice("bottom_layer", {}))
        self.row("Region", self.choice("region", REGIONS))
        self.row("From x, y", self.text("x0"), self.text("y0"), unit="µm")
        self.row("To x, y", self.text("x1"), self.text("y1"), unit="µm")

        self.group("Wafer")
        self.row("Orientation", self.suggestions("orientation", ["(100)", "(110)", "(111)"]))
        self.row("x axis", self.text("x_axis", "along the flat"))
        self.row("Thickness", self.text("thickness"), unit="µm")
        self.row("Resolution", self.text("resolution", "automatic"), unit="µm")

        self.group("Etch")
        self.row("Etchant", self.choice("etchant", ETCHANTS))
        browse = make_button(self.widget, "browse", "Browse…", self.browse)
        self.row("File", self.text("calibration"), browse)
        self.row("Concentration", self.text("concentration"), unit="wt%")
        self.row("Temperature", self.text("temperature"), unit="°C")
        self.row("(100) rate", self.text("rate_100", "as measured"), unit="µm/min")
        self.row("Corner undercut", self.text("corner_undercut", "from the rates"), unit="× depth")
        self.row("Stop", self.choice("until", ENDS))
        self.row("Time", self.text("time"), unit="min")
        self.row("Depth", self.text("depth"), unit="µm")
        self.row("Device", self.text("device", "automatic"))

    def group(self, title: str) -> None:
        box = pya.QGroupBox(title, self.widget)
        self.column.addWidget(box)
        self.lines = pya.QVBoxLayout(box)
        self.lines.setSpacing(4)

    def row(self, title: str, *widgets: Any, unit: str = "") -> None:
        holder = pya.QWidget(self.widget)
        line = pya.QHBoxLayout(holder)
        line.setContentsMargins(0, 0, 0, 0)
        metrics = holder.fontMetrics()
        label = pya.QLabel(title, holder)
        label.setFixedWidth(metrics.width("Corner undercut "))
        label.setBuddy(widgets[0])
        line.addWidget(label)
        for widget in widgets:
            line.addWidget(widget, int(widget.objectName in self.entries))
        if unit:
            suffix = pya.QLabel(unit, holder)
            suffix.setFixedWidth(metrics.width("× depth "))
            line.addWidget(suffix)
        self.lines.addWidget(holder)
        self.rows[widgets[0].objectName] = holder

    def keep(self, key: str, widget: Any) -> Any:
        widget.objectName, widget.toolTip = key, TIPS.get(key, "")
        self.entries[key] = widget
        return widget

    def choice(self, key: str, choices: dict[str, str]) -> Any:
        return self.keep(key, make_choice(self.widget, key, choices))

    def suggestions(self, key: str, texts: list[str]) -> Any:
        box = self.choice(key, {text: text for text in texts})
        box.editable = True
        return box

    def text(self, key: str, placeholder: str = "") -> Any:
        entry = pya.QLineEdit(self.widget)
        entry.placeholderText = placeholder
        return self.keep(key, entry)

    def browse(self) -> None:
        path = pya.QFileDialog.getOpenFileName(
            self.widget, "Calibration file", self.read()["calibration"], "*.yaml *.yml;;*"
        )
        if path:
            self.write({"calibration": path})

    def read(self) -> Settings:
        def value_of(entry: Any) -> str:
            if isinstance(entry, pya.QLineEdit):
                return str(entry.text)
            return str(entry.currentText) if entry.editable else choice_of(entry)

        return {key: value_of(self.entries[key]) for key in DEFAULTS}

    def write(self, settings: Settings) -> None:
        """A choice that is not on offer is left as it is."""
        for key, value in settings.items():
            entry = self.entries[key]
            if isinstance(entry, pya.QLineEdit):
                entry.text, entry.cursorPosition = value, 0
            elif entry.editable:
                entry.setEditText(value)
            elif (index := entry.findData(value)) >= 0:
                entry.currentIndex = index
        self.show_what_applies()

    def offer_layers(self, names: list[str]) -> None:
        for key in ("layer", "bottom_layer"):
            box = self.entries[key]
            if names != [box.itemData(index) for index in range(box.count)]:
                chosen = choice_of(box)
                box.clear()
                for name in names:
                    box.addItem(name, name)
                self.write({key: chosen})

    def show_what_applies(self) -> None:
        settings = self.read()
        etchant = settings["etchant"]
        applies = {
            "bottom_layer": settings["side"] == "both",
            "calibration": not etchant,
            "concentration": etchant in ("KOH", "TMAH"),
            "temperature": etchant in ("KOH", "TMAH"),
            "corner_undercut": etchant != "isotropic",
            "time": settings["until"] == "time",
            "depth": settings["until"] == "depth",
        }
        for key, is_shown in applies.items():
            self.rows[key].setVisible(is_shown)
        measured_at = ("20", "80") if etchant == "TMAH" else ("30", "70")
        for key, text in zip(("concentration", "temperature"), measured_at, strict=True):
            self.entries[key].placeholderText = text
