#!/usr/bin/env python3
"""Writes the examples' GDSII files beside this script. Needs gdstk; lengths are in µm."""

import datetime
import math
from pathlib import Path

import gdstk


def cantilever(cell: gdstk.Cell) -> None:
    """An opening, less a beam from the middle of a short side."""
    opening = gdstk.rectangle((50, 50), (350, 550))
    beam = gdstk.rectangle((150, 50), (250, 300))
    cell.add(*gdstk.boolean(opening, beam, "not", layer=1))


def corners(cell: gdstk.Cell) -> None:
    """Two mesas. The right one has bars along <100>, just over two depths wide."""
    half_side, depth = 80, 20
    for x in (-140, 140):
        cell.add(gdstk.rectangle((x - half_side, -half_side), (x + half_side, half_side), layer=1))
    reach = half_side * math.sqrt(2) + 2.2 * depth
    for degrees in (45, -45):
        bar = gdstk.rectangle((-reach, -depth - 2), (reach, depth + 2), layer=1)
        cell.add(bar.rotate(math.radians(degrees)).translate(140, 0))


def wagon_wheel(cell: gdstk.Cell) -> None:
    """Twenty openings of 9°, between spokes of 9°. One spoke lies along x."""
    for gap in range(20):
        start, end = (math.radians(18 * gap + degrees) for degrees in (4.5, 13.5))
        cell.add(gdstk.ellipse((0, 0), 170, None, start, end, tolerance=0.1, layer=1))


def accelerometer(cell: gdstk.Cell) -> None:
    """Layer 1 is a moat round the mass, for the bottom. Layer 2 cuts beams from its floor."""
    mass = [gdstk.rectangle((-220, -220), (220, 220))]
    for degrees in (45, -45):
        mass.append(gdstk.rectangle((-520, -100), (520, 100)).rotate(math.radians(degrees)))
    cell.add(*gdstk.boolean(gdstk.rectangle((-540, -540), (540, 540)), mass, "not", layer=1))

    kept = [
        gdstk.rectangle((-300, -300), (300, 300)),
        gdstk.rectangle((-500, -50), (500, 50)),
        gdstk.rectangle((-50, -500), (50, 500)),
    ]
    cell.add(*gdstk.boolean(gdstk.rectangle((-470, -470), (470, 470)), kept, "not", layer=2))


def via(cell: gdstk.Cell) -> None:
    """A round opening."""
    cell.add(gdstk.ellipse((0, 0), 6, tolerance=0.02, layer=1))


def comb_drive(cell: gdstk.Cell) -> None:
    """The silicon that stays: a fixed comb, and a moving one on a spring between two anchors."""
    boxes = [
        (0, 8, 9, 40),  # the fixed comb's anchor
        (40, 0, 60, 7),  # the spring's anchors
        (40, 41, 60, 48),
        (48.5, 7, 51.5, 41),  # the spring
        (32, 22.5, 48.5, 25.5),  # the shuttle
        (29, 12, 32, 36),
    ]
    boxes += [(9, y - 1.25, 24, y + 1.25) for y in (9.25, 19, 29, 38.75)]
    boxes += [(14, y - 1.25, 29, y + 1.25) for y in (14, 24, 34)]
    cell.add(*(gdstk.rectangle(box[:2], box[2:], layer=1) for box in boxes))


def main() -> None:
    for draw in (cantilever, corners, wagon_wheel, accelerometer, via, comb_drive):
        library = gdstk.Library(draw.__name__)
        draw(library.new_cell(draw.__name__))
        # A fixed date, so that the same shapes give the same bytes.
        path = Path(__file__).with_name(f"{draw.__name__}.gds")
        library.write_gds(path, timestamp=datetime.datetime(2000, 1, 1))


if __name__ == "__main__":
    main()
