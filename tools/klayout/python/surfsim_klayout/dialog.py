"""The dialog. A timer serves the worker, so that KLayout's window never waits for it."""

import json
import re
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

import pya

from . import settings
from .form import Form, make_button
from .job import Drawing, Job, Outcome, Refusal
from .layers import add_outlines
from .link import Worker
from .picture import INVITATION, Picture
from .source import Source

CONFIG_KEY = "surfsim-wet-etch"
TICK_MS = 40
TICKS_BETWEEN_LOOKS = 8
COLOURS = {"warning": "#b36b00", "error": "#d32f2f"}


def mask_layers(entries: settings.Settings) -> dict[str, str]:
    if entries["side"] == "both":
        return {"top": entries["layer"], "bottom": entries["bottom_layer"]}
    return {entries["side"]: entries["layer"]}


class EtchDialog:
    def __init__(self) -> None:
        self.worker: Worker | None = None
        self.leaving: list[Worker] = []
        self.request: Job | Drawing | None = None  # what the worker is busy with
        self.drawn: Drawing | None = None
        self.to_save: list[Drawing] = []
        self.marker: Any = None
        self.marked: tuple[Any, Any] | None = None  # the marker's view and box
        self.ticks = 0
        self.build()
        self.timer = pya.QTimer(self.window)
        self.timer.timeout = self.tick
        self.window.finished = self.put_away

    def build(self) -> None:
        self.window = pya.QDialog(pya.MainWindow.instance())
        self.window.objectName, self.window.windowTitle = "surfsim", "Wet etch (surfsim)"
        self.form = Form(self.window, self.follow_layout)
        self.form.widget.setFixedWidth(self.window.fontMetrics().width("n" * 44))
        self.picture = Picture(self.window, self.save_picture)
        self.notes = pya.QTextBrowser(self.window)
        self.notes.objectName = "notes"
        self.notes.setFixedHeight(6 * self.window.fontMetrics().lineSpacing())
        self.bar = pya.QProgressBar(self.window)
        self.bar.objectName = "progress"
        self.etch_button = make_button(self.window, "etch", "Etch", self.start)
        self.etch_button.default = True
        self.cancel_button = make_button(self.window, "cancel", "Cancel", self.cancel)
        buttons = pya.QHBoxLayout()
        buttons.addWidget(self.bar, 1)
        buttons.addWidget(self.etch_button)
        buttons.addWidget(self.cancel_button)
        buttons.addWidget(make_button(self.window, "close", "Close", lambda: self.window.reject()))
        grid = pya.QGridLayout(self.window)
        grid.setSpacing(10)
        grid.addWidget(self.form.widget, 0, 0, 2, 1)
        grid.addWidget(self.picture.widget, 0, 1)
        grid.addWidget(self.notes, 1, 1)
        grid.addLayout(buttons, 2, 0, 1, 2)
        self.window.resize(1080, 680)
        self.busy_with(None)

    def show(self) -> None:
        if not self.window.visible:
            saved = settings.restore(pya.Application.instance().get_config(CONFIG_KEY))
            self.follow_layout()
            if pya.LayoutView.current() and self.form.read()["layer"]:
                self.form.write({"layer": Source().current_layer()})
            self.form.write(saved)
            self.follow_layout()
        self.window.show()
        self.window.qt_raise()
        self.timer.start(TICK_MS)

    def remember(self) -> None:
        pya.Application.instance().set_config(CONFIG_KEY, json.dumps(self.form.read()))

    def put_away(self) -> None:
        self.remember()
        self.cancel()
        self.dismiss_worker()
        self.picture.clear(INVITATION)
        self.mark(None)

    def note(self, text: str, kind: str = "") -> None:
        style = f"color: {COLOURS[kind]}" if kind else ""
        # The library's messages have no capital.
        text = re.sub(r"^[a-z]+ ", lambda word: word[0].capitalize(), text)
        self.notes.append(f'<span style="white-space: pre-wrap; {style}">{escape(text)}</span>')

    def mark(self, place: tuple[Any, Any] | None) -> None:
        """Frames a box in a view."""
        if self.marker is not None and not self.marker._destroyed():
            if place == self.marked:
                return
            self.marker._destroy()
        self.marker, self.marked = pya.Marker(place[0]) if place else None, place
        if place:
            self.marker.set_box(place[1])
            self.marker.line_style, self.marker.vertex_size, self.marker.dither_pattern = 2, 0, 1

    def take_region(self, source: Source) -> None:
        self.form.offer_layers([*source.layers()])
        entries = self.form.read()
        if entries["region"] != "typed":
            box = source.region(entries["region"], [*mask_layers(entries).values()])
            places = (box.left, box.bottom, box.right, box.top)
            texts = zip(settings.CORNERS, (f"{round(um, 4):.12g}" for um in places), strict=True)
            self.form.write({key: text for key, text in texts if text != entries[key]})

    def follow_layout(self) -> None:
        try:
            source = Source()
            self.take_region(source)
            self.mark((source.view, pya.DBox(*settings.window_of(self.form.read()))))
        except Refusal:
            # Etch says why, if it is pressed.
            self.mark(None)
            if self.form.read()["region"] != "typed":
                self.form.write(dict.fromkeys(settings.CORNERS, ""))

    def start(self) -> None:
        self.notes.clear()
        worker = None
        try:
            self.source = Source()
            self.take_region(self.source)
            self.remember()
            entries = self.form.read()
            job = settings.job_of(entries)
            worker = Worker()
            for side, layer in mask_layers(entries).items():
                path = worker.folder / f"{side}.gds"
                self.source.write_mask(layer, job.window_um, path)
                job.masks[side] = str(path)
        except (Refusal, OSError, RuntimeError) as refusal:
            self.note(str(refusal), "error")
            self.dismiss(worker)
            return
        self.dismiss_worker()
        self.worker, self.drawn = worker, None
        self.picture.clear("")
        self.busy_with(job)

    def cancel(self) -> None:
        if isinstance(self.request, Job):
            self.note("Cancelled. The layout is unchanged.")
            self.picture.clear(INVITATION)
        elif self.request:
            self.note("Cancelled. Etch again for more pictures.")
        if self.request:
            self.dismiss_worker()

    def dismiss(self, worker: Worker | None) -> None:
        if worker:
            worker.dismiss()
            self.leaving.append(worker)

    def dismiss_worker(self) -> None:
        self.dismiss(self.worker)
        self.worker, self.to_save = None, []
        self.picture.controls.enabled = False
        self.busy_with(None)

    def busy_with(self, request: Job | Drawing | None) -> None:
        self.request = request
        if self.worker and request:
            self.worker.ask(request)
        self.form.widget.enabled = self.etch_button.enabled = not isinstance(request, Job)
        self.cancel_button.enabled = request is not None
        self.show_progress("Starting" if request else "Ready", 0)

    def show_progress(self, stage: str, percent: int) -> None:
        self.bar.format, self.bar.value = f"{stage}: %p %" if percent else stage, percent

    def save_picture(self) -> None:
        chooser = pya.QFileDialog(self.window, "Save picture", "etch.png", "PNG (*.png)")
        chooser.acceptMode, chooser.defaultSuffix = pya.QFileDialog.AcceptSave, "png"
        path = chooser.selectedFiles()[0] if chooser.exec_() else ""
        chooser._destroy()
        # Qt leaves the suffix off if a folder's name has a dot.
        if path and not path.lower().endswith(".png") and Path(path := f"{path}.png").exists():
            self.note(f"{path} exists. To replace it, give its whole name.", "error")
        elif path and self.worker:
            self.to_save.append(self.picture.wanted_for_saving(path))

    def tick(self) -> None:
        self.leaving = [worker for worker in self.leaving if not worker.has_left()]
        for kind, content in self.worker.messages() if self.worker else []:
            if self.worker:
                self.receive(kind, content)
        if self.worker and not self.request:
            wanted = self.picture.wanted(str(self.worker.folder / "picture.png"))
            if self.to_save:
                self.busy_with(self.to_save.pop(0))
            elif wanted != self.drawn:
                self.drawn = wanted
                self.busy_with(wanted)
        self.ticks += 1
        if not self.window.visible:
            if not self.leaving:
                self.timer.stop()
        elif self.ticks % TICKS_BETWEEN_LOOKS == 0 and not isinstance(self.request, Job):
            self.follow_layout()

    def receive(self, kind: str, content: Any) -> None:
        request = self.request
        if kind == "progress":
            self.show_progress(*content)
        elif kind == "warning":
            self.note(content, kind)
        elif kind == "etched":
            self.busy_with(None)
            self.picture.controls.enabled = True
            self.report(Outcome(**content))
        elif kind == "drawn":
            self.busy_with(None)
            if request == self.drawn:
                self.picture.show(content)
            else:
                self.note(f"Saved {content}")
        else:
            self.note(content, "error")
            self.busy_with(None)
            if kind == "died" or isinstance(request, Job):
                self.dismiss_worker()

    def report(self, outcome: Outcome) -> None:
        depths = " and ".join(
            f"{um:.4g} µm from the {side}" for side, um in outcome.depths_um.items()
        )
        self.note(f"{outcome.etchant} for {outcome.time_s / 60:.4g} min reaches {depths}.")
        self.note(f"Cells of {outcome.resolution_um:g} µm, on {outcome.device}.")
        if max(outcome.depths_um.values()) < 3 * outcome.resolution_um:
            self.note("The etch is under 3 cells deep. Use a finer resolution.", "warning")
        try:
            added = add_outlines(self.source, outcome)
        except Refusal as refusal:
            self.note(str(refusal), "error")
            return
        self.note(f"New layers: {', '.join(added)}." if added else "There is no outline to add.")
        if added and (dbu := self.source.layout.dbu) > outcome.resolution_um / 4:
            self.note(f"The outlines are rounded to the database unit, {dbu:g} µm.", "warning")
        if added and not self.source.layout.is_editable():
            self.note("KLayout is in viewer mode, so Undo cannot remove them.", "warning")


@cache
def the_dialog() -> EtchDialog:
    return EtchDialog()
