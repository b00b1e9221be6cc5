"""The dialog's entries as text, and the job that they describe."""

import json
import math
import re

from .job import Job, Refusal

Settings = dict[str, str]

DEFAULTS: Settings = {
    "layer": "",
    "drawn": "open",
    "side": "top",
    "bottom_layer": "",
    "region": "layer",
    "x0": "",
    "y0": "",
    "x1": "",
    "y1": "",
    "orientation": "(100)",
    "x_axis": "",
    "thickness": "525",
    "resolution": "",
    "device": "",
    "etchant": "KOH",
    "calibration": "",
    "concentration": "",
    "temperature": "",
    "rate_100": "",
    "corner_undercut": "",
    "until": "time",
    "time": "60",
    "depth": "50",
}
CORNERS = ("x0", "y0", "x1", "y1")


def restore(saved: str | None) -> Settings:
    """Whatever is missing or damaged takes its default."""
    try:
        found = dict(json.loads(saved or "{}"))
    except (ValueError, TypeError):
        found = {}
    return DEFAULTS | {key: found[key] for key in DEFAULTS if isinstance(found.get(key), str)}


def number(text: str, name: str) -> float:
    """With a decimal point or comma, in any locale."""
    text = text.strip().replace("\N{MINUS SIGN}", "-")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        whole, decimal = text.replace(",", ""), text.replace(",", ".")
        raise Refusal(
            f"{name} is {text}, which can be read in two ways. Write {whole} or {decimal}"
        )
    is_number = re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?", text)
    if not is_number or math.isinf(value := float(text.replace(",", "."))):
        given = f'"{text}"' if text else "empty"
        raise Refusal(f"{name} is {given}. Give a number such as 2.5, without its unit.")
    return value


def positive(text: str, name: str) -> float:
    if (value := number(text, name)) <= 0:
        raise Refusal(f"{name} is {text.strip()}. It must be above 0.")
    return value


def optional(text: str, name: str) -> float | None:
    return positive(text, name) if text.strip() else None


def indices(text: str, name: str) -> list[int]:
    """Miller indices, as in (110), 1-10 or [15, 1, 1]."""
    bare = text.replace("\N{MINUS SIGN}", "-").strip(" ()[]{}<>")
    found = re.fullmatch(r"(-?\d)(-?\d)(-?\d)", bare) or re.fullmatch(
        r"(-?\d{1,2})[ ,;]+(-?\d{1,2})[ ,;]+(-?\d{1,2})", bare
    )
    if not found:
        raise Refusal(f'{name} is "{text}". Give three Miller indices, such as 110 or 1 -1 0.')
    return [int(index) for index in found.groups()]


def window_of(settings: Settings) -> list[float]:
    x0, y0, x1, y1 = (number(settings[key], f"The region's {key}") for key in CORNERS)
    if x0 == x1 or y0 == y1:
        raise Refusal(f"The region is {abs(x1 - x0):g} by {abs(y1 - y0):g} µm. It needs an area.")
    return [min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)]


def job_of(settings: Settings) -> Job:
    """Without its masks. Entries that do not apply are not read."""
    etchant, until, x_axis = settings["etchant"], settings["until"], settings["x_axis"].strip()
    if not etchant and not settings["calibration"].strip():
        raise Refusal("Choose a calibration file, as `surfsim calibrate` writes it.")
    bath = settings if etchant in ("KOH", "TMAH") else DEFAULTS
    temperature = bath["temperature"].strip()
    corner_undercut = "" if etchant == "isotropic" else settings["corner_undercut"]
    return Job(
        masks={},
        drawn=settings["drawn"],
        window_um=window_of(settings),
        orientation=indices(settings["orientation"], "The orientation"),
        x_axis=indices(x_axis, "The x axis") if x_axis else None,
        thickness_um=positive(settings["thickness"], "The thickness"),
        resolution_um=optional(settings["resolution"], "The resolution"),
        etchant=etchant,
        calibration=settings["calibration"].strip(),
        concentration_wt_percent=optional(bath["concentration"], "The concentration"),
        temperature_c=number(temperature, "The temperature") if temperature else None,
        rate_100_um_per_min=optional(settings["rate_100"], "The (100) rate"),
        corner_undercut=optional(corner_undercut, "The corner undercut"),
        until=until,
        time_s=60 * positive(settings["time"], "The time") if until == "time" else 0,
        depth_um=positive(settings["depth"], "The depth") if until == "depth" else 0,
        device=settings["device"].strip(),
    )
