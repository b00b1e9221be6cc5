"""The pane that shows the etched wafer. It says which picture it wants; the worker draws it."""

from collections.abc import Callable
from dataclasses import replace

import pya

from .form import choice_of, make_button, make_choice
from .job import Drawing

# The label, azimuth and elevation of each. None suits the etch.
VIEWS = {
    "auto": ("3D view", None, None),
    "south-east": ("3D, from the south-east", 30, None),
    "north-east": ("3D, from the north-east", 120, None),
    "north-west": ("3D, from the north-west", 210, None),
    "south-west": ("3D, from the south-west", 300, None),
    "above": ("From above", 0, 90),
    "below": ("3D, from below", None, -35),
    "sections": ("Cross-sections", None, None),
}
CUTS = {
    "auto": "Automatic cut",
    "corner": "Corner cut off",
    "x": "Cut across x",
    "y": "Cut across y",
    "none": "Uncut",
}
INVITATION = "Choose a mask and an etch, then press Etch."


def pixel_ratio() -> float:
    return float(pya.QGuiApplication.primaryScreen().devicePixelRatio)


class Picture:
    def __init__(self, parent: pya.QWidget, save: Callable[[], None]) -> None:
        self.widget = pya.QWidget(parent)
        self.label = pya.QLabel(self.widget)
        self.label.objectName = "picture"
        self.label.alignment = pya.Qt.AlignCenter
        self.label.setMinimumSize(480, 320)
        self.label.setSizePolicy(pya.QSizePolicy.Ignored, pya.QSizePolicy.Ignored)
        self.label.styleSheet = (
            "#picture {background: white; color: gray; border: 1px solid silver}"
        )

        self.controls = pya.QWidget(self.widget)
        views = {key: label for key, (label, _, _) in VIEWS.items()}
        self.view = make_choice(self.controls, "view", views)
        self.cut = make_choice(self.controls, "cut", CUTS)
        self.glass = pya.QCheckBox("See-through mask", self.controls)
        self.glass.objectName, self.glass.checked = "glass", True
        bar = pya.QHBoxLayout(self.controls)
        bar.setContentsMargins(0, 0, 0, 0)
        for widget in (self.view, self.cut, self.glass):
            bar.addWidget(widget)
        bar.addStretch(1)
        bar.addWidget(make_button(self.controls, "save", "Save picture…", save))

        column = pya.QVBoxLayout(self.widget)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.label, 1)
        column.addWidget(self.controls)
        self.clear(INVITATION)

    def clear(self, text: str) -> None:
        self.label.setText(text)
        self.controls.enabled = False

    def room(self) -> list[int]:
        """In the screen's own pixels, and within the library's limits."""
        ratio = pixel_ratio()
        sides = (self.label.width, self.label.height)
        return [min(max(int((side - 2) * ratio), 64), 8192) for side in sides]

    def wanted(self, path: str) -> Drawing:
        view = choice_of(self.view)
        _, azimuth_deg, elevation_deg = VIEWS[view]
        self.cut.enabled = self.glass.enabled = view != "sections"
        return Drawing(
            path=path,
            with_sections=view == "sections",
            size=self.room(),
            azimuth_deg=azimuth_deg,
            elevation_deg=elevation_deg,
            cut=choice_of(self.cut),
            glass_mask=self.glass.checked,
        )

    def wanted_for_saving(self, path: str) -> Drawing:
        return replace(self.wanted(path), size=None)

    def show(self, path: str) -> None:
        image, (width, height) = pya.QImage(path), self.room()
        if image.width() > width or image.height() > height:
            image = image.scaled(width, height, pya.Qt.KeepAspectRatio, pya.Qt.SmoothTransformation)
        image.setDevicePixelRatio(pixel_ratio())
        self.label.setPixmap(pya.QPixmap.fromImage(image))
