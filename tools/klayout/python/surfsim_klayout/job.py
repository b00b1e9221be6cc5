"""What the dialog and the worker tell each other. Lengths are in µm."""

from dataclasses import dataclass

# Names the worker's end of the socket, which carries one JSON object on each line.
SOCKET_VARIABLE = "SURFSIM_WORKER_SOCKET"
# Names the folder for masks and pictures, which goes when the worker does.
FOLDER_VARIABLE = "SURFSIM_WORKER_FOLDER"

Point = tuple[float, float]
# Anticlockwise round an area, and clockwise round a hole in it.
Loop = list[Point]


class Refusal(Exception):
    """Its text tells the user why the work cannot be done."""


@dataclass
class Job:
    """One etch. None leaves a choice to the library."""

    masks: dict[str, str]  # for "top", "bottom" or each, a GDSII file of one layer
    drawn: str
    window_um: list[float]
    orientation: list[int]
    x_axis: list[int] | None
    thickness_um: float
    resolution_um: float | None
    etchant: str  # a preset's name; empty for the file below
    calibration: str
    concentration_wt_percent: float | None
    temperature_c: float | None
    rate_100_um_per_min: float | None
    corner_undercut: float | None
    until: str
    time_s: float
    depth_um: float
    device: str


@dataclass
class Drawing:
    """One picture of the etched wafer."""

    path: str
    with_sections: bool
    size: list[int] | None  # in pixels
    azimuth_deg: float | None
    elevation_deg: float | None
    cut: str
    glass_mask: bool


@dataclass
class Outcome:
    outlines: dict[str, list[Loop]]  # by the keys of layers.OUTLINES
    window_um: list[float]  # in whole cells
    resolution_um: float
    depths_um: dict[str, float]  # the deepest point under each etched face
    time_s: float
    etchant: str
    device: str
