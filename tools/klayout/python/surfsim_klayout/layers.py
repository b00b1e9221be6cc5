"""Puts the outlines into the layout."""

import re
from dataclasses import dataclass

import pya

from .job import Loop, Outcome, Refusal
from .source import Source

FIRST_LAYER = 1000


@dataclass
class Style:
    datatype: int
    name: str
    colour: int
    stipple: int  # one of KLayout's own


OUTLINES = {
    "top_rim": Style(0, "rim", 0xE6550D, 1),
    "top_floor": Style(1, "floor", 0x2171B5, 5),
    "through": Style(2, "through", 0x31A354, 2),
    "bottom_rim": Style(3, "bottom rim", 0xC51B8A, 1),
    "bottom_floor": Style(4, "bottom floor", 0x756BB1, 9),
}


def region_of(loops: list[Loop], window_um: list[float], dbu: float) -> pya.Region:
    edges = []
    for loop in loops:
        points = [pya.DPoint(x, y).to_itype(dbu) for x, y in loop]
        # KLayout's polygons run clockwise.
        edges += [pya.Edge(point, points[i - 1]) for i, point in enumerate(points)]
    polygons = pya.EdgeProcessor().simple_merge_e2p(edges, False, True, 1)
    return pya.Region(polygons) & pya.Region(pya.DBox(*window_um).to_itype(dbu))


def show_layer(source: Source, info: pya.LayerInfo, style: Style, caption: str) -> None:
    entry = pya.LayerProperties()
    entry.source = f"{info.layer}/{info.datatype}@{source.cellview_index() + 1}"
    entry.name = f"{info.layer}/{info.datatype} {style.name}: {caption}"
    entry.frame_color = entry.fill_color = style.colour
    entry.dither_pattern = style.stipple
    entry.width = 2
    source.view.insert_layer(source.view.end_layers(), entry)


def add_outlines(source: Source, outcome: Outcome) -> list[str]:
    """Under a layer number that is not in use, as one step to undo. Names the new layers."""
    if source.cellview_index() < 0:
        raise Refusal("The cell was closed or deleted meanwhile, so no layer was added.")
    if source.cell.is_proxy():
        raise Refusal("A PCell or a library's cell cannot hold new shapes, so no layer was added.")
    layout = source.layout
    regions = {
        key: region_of(outcome.outlines.get(key, []), outcome.window_um, layout.dbu)
        for key in OUTLINES
    }
    used = {info.layer for info in layout.layer_infos()}
    number = min(set(range(FIRST_LAYER, FIRST_LAYER + len(used) + 1)) - used)
    caption = f"{outcome.etchant}, {outcome.time_s / 60:.4g} min"
    added = []
    # Viewer mode takes new shapes, but fails when asked to take them back.
    can_undo = layout.is_editable()
    if can_undo:
        source.view.transaction("Wet etch")
    try:
        for key, style in OUTLINES.items():
            if regions[key].is_empty():
                continue
            # OASIS allows only ASCII without spaces.
            name = re.sub(r"[^A-Za-z0-9.]+", "_", f"{style.name} {caption}")
            info = pya.LayerInfo(number, style.datatype, name)
            source.cell.shapes(layout.insert_layer(info)).insert(regions[key])
            show_layer(source, info, style, caption)
            added.append(f"{number}/{style.datatype} {style.name}")
    finally:
        if can_undo:
            source.view.commit()
    return added
