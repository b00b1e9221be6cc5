"""Etches and draws one wafer through the C API."""

import ctypes as c
import math
from array import array
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from . import binding
from .job import Drawing, Job, Outcome, Refusal
from .outlines import HeightMap, trace_face, trace_holes

MASK_MATERIAL = b"nitride"


class Cancelled(Exception):
    pass


def c_text(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def python_text(text: bytes) -> str:
    return text.decode(errors="replace")


class Simulation:
    """`progress` takes a stage's name and its fraction done, and returns false to cancel."""

    def __init__(
        self,
        cleanup: ExitStack,
        progress: Callable[[str, float], bool],
        warn: Callable[[str], object],
    ) -> None:
        self.functions = binding.load_functions()
        self.cleanup = cleanup
        self.progress = progress
        self.stage = self.title = ""
        self.ctx, self.wafer = c.c_void_p(), c.c_void_p()
        self.callbacks = {
            "progress": binding.TYPES["surfsim_progress_fn *"](
                lambda _, fraction: progress(self.stage, fraction)
            ),
            "warning": binding.TYPES["surfsim_warning_fn *"](
                lambda _, text: warn(python_text(text))
            ),
        }

    def call(self, name: str, *arguments: Any) -> Any:
        """Passes structs by reference."""
        passed = (c.byref(one) if isinstance(one, c.Structure) else one for one in arguments)
        return self.functions[f"surfsim_{name}"](*passed)

    def check(self, name: str, *arguments: Any) -> None:
        status = self.call(name, *arguments)
        if status == binding.CONSTANTS["SURFSIM_CANCELLED"]:
            raise Cancelled
        if status != binding.CONSTANTS["SURFSIM_OK"]:
            raise Refusal(python_text(self.call("context_message", self.ctx)))

    def make(self, name: str, handle: c.c_void_p, *arguments: Any) -> c.c_void_p:
        self.cleanup.callback(self.call, f"{name.partition('_')[0]}_destroy", handle)
        self.check(name, *arguments, c.byref(handle))
        return handle

    def struct(self, name: str, /, **members: Any) -> Any:
        """With its size and any defaults, which the members that are None keep."""
        made = binding.TYPES[f"surfsim_{name}"]()
        made.size = c.sizeof(made)
        if name.endswith("_params"):
            self.call(f"{name}_init", made, made.size)
        for member, value in members.items():
            if value is not None:
                setattr(made, member, tuple(value) if isinstance(value, list) else value)
        return made

    def begin(self, stage: str) -> None:
        self.stage = stage
        if not self.progress(stage, 0):
            raise Cancelled

    def make_etchant(self, job: Job) -> c.c_void_p:
        bath = self.struct(
            "etchant_params",
            name=c_text(job.etchant) or None,
            concentration_wt_percent=job.concentration_wt_percent,
            temperature_c=job.temperature_c,
            rate_100_um_per_min=job.rate_100_um_per_min,
            corner_undercut=job.corner_undercut,
        )
        if job.etchant:
            return self.make("etchant_create", c.c_void_p(), self.ctx, bath)
        return self.make("etchant_read", c.c_void_p(), self.ctx, c_text(job.calibration), bath)

    def name_of(self, etchant: c.c_void_p) -> str:
        bath = self.struct("etchant_info")
        self.call("etchant_describe", etchant, bath)
        figures = ((bath.concentration_wt_percent, "%"), (bath.temperature_c, "°C"))
        known = [f"{value:g} {unit}" for value, unit in figures if not math.isnan(value)]
        return f"{python_text(bath.name)} {', '.join(known)}".strip()

    def make_wafer(self, job: Job) -> None:
        blank = self.struct(
            "wafer_params",
            orientation=job.orientation,
            x_axis=job.x_axis,
            window_um=job.window_um,
            thickness_um=job.thickness_um,
            resolution_um=job.resolution_um,
        )
        self.make("wafer_create", self.wafer, self.ctx, blank)
        for side, path in job.masks.items():
            self.begin(f"Masking the {side} face")
            layout = self.make("layout_read", c.c_void_p(), self.ctx, c_text(path), None)
            mask = self.struct(
                "mask_params",
                shapes=self.call("layout_polygons", layout),
                material=MASK_MATERIAL,
                drawn=binding.constant("drawn", job.drawn),
                side=binding.constant("side", side),
            )
            self.check("wafer_mask", self.wafer, mask)

    def etch(self, job: Job) -> Outcome:
        self.begin("Opening the device")
        context = self.struct("context_params", device=c_text(job.device), **self.callbacks)
        self.make("context_create", self.ctx, context)
        etchant = self.make_etchant(job)
        device = self.struct("device_info")
        self.check("context_device", self.ctx, device)
        self.make_wafer(job)

        self.begin("Etching")
        step = self.struct(
            "wet_etch_params",
            etchant=etchant,
            until=binding.constant("until", job.until),
            time_s=job.time_s,
            depth_um=job.depth_um,
            side=binding.constant("side", "both" if len(job.masks) > 1 else [*job.masks][0]),
        )
        self.check("wafer_wet_etch", self.wafer, step)
        report = self.struct("wet_etch_report")
        self.call("wafer_wet_etch_report", self.wafer, report)
        self.title = f"{self.name_of(etchant)}, {report.time_s / 60:.4g} min"

        self.begin("Tracing the outlines")
        faces = {side: self.height_map(side, job.thickness_um) for side in job.masks}
        outlines = {"through": trace_holes([*faces.values()], self.are_silicon)}
        for side, face in faces.items():
            outlines[f"{side}_rim"], outlines[f"{side}_floor"] = trace_face(face, self.are_silicon)
        return Outcome(
            outlines=outlines,
            window_um=face.window_um(),
            resolution_um=face.cell_um,
            depths_um={side: face.deepest * face.cell_um for side, face in faces.items()},
            time_s=report.time_s,
            etchant=self.name_of(etchant),
            device=python_text(device.name),
        )

    def height_map(self, side: str, thickness_um: float) -> HeightMap:
        view = self.struct("view")
        self.check("wafer_map", self.wafer, b"height" if side == "top" else b"bottom_height", view)
        heights_um = array("f", c.string_at(view.data, 4 * view.shape[0] * view.shape[1]))
        columns, origin_um, cell_um = view.shape[0], tuple(view.origin[:2]), view.spacing[0]
        self.call("wafer_unmap", self.wafer, view)
        return HeightMap(heights_um, columns, origin_um, cell_um, thickness_um, side == "top")

    def are_silicon(self, xyz_um: list[float]) -> list[bool]:
        count = len(xyz_um) // 3
        points, layers = array("d", xyz_um), (c.c_int32 * count)()
        self.check("wafer_probe", self.wafer, points.buffer_info()[0], count, layers)
        return [layer == 0 for layer in layers]

    def draw(self, drawing: Drawing) -> None:
        self.begin("Drawing")
        glass = (c.c_char_p * 1)(MASK_MATERIAL)
        width, height = drawing.size or (None, None)
        cutaway = self.struct(
            "cutaway_params",
            width=width,
            height=height,
            azimuth_deg=drawing.azimuth_deg,
            elevation_deg=drawing.elevation_deg,
            cut=binding.constant("cutaway", drawing.cut),
            translucent=c.addressof(glass),
            translucent_count=int(drawing.glass_mask),
        )
        path = c_text(drawing.path)
        if drawing.with_sections:
            picture = self.struct("picture_params", title=c_text(self.title), cutaway_rows=0)
            self.check("wafer_write_picture", self.ctx, self.wafer, path, picture)
        else:
            self.check("wafer_write_cutaway", self.ctx, self.wafer, path, cutaway)
