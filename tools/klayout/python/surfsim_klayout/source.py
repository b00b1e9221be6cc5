"""Takes layers, regions and masks from the cell that KLayout shows."""

from pathlib import Path

import pya

from .job import Refusal

# Of the longer side, as in a recipe: room for the underetch.
MARGIN_SHARE = 0.25
# KLayout's window stands still while they are gathered.
MOST_SHAPES, MOST_VERTICES = 100_000, 4_000_000
LARGEST_COORDINATE = 2**31 - 1


def with_margin(box: pya.DBox) -> pya.DBox:
    margin_um = MARGIN_SHARE * max(box.width(), box.height())
    return box.enlarged(margin_um, margin_um)


class Source:
    def __init__(self) -> None:
        self.view = pya.LayoutView.current()
        cellview = self.view.active_cellview() if self.view else None
        if not cellview or not cellview.is_valid():
            raise Refusal("Open a layout first.")
        # After "Descend", rulers, the selection and the view still count in the outer cell.
        self.layout, index = cellview.layout(), cellview.ctx_cell_index()
        # If a script has deleted that cell, ctx_cell() crashes KLayout; its index does not.
        if not self.layout.is_valid_cell_index(index):
            raise Refusal("The cell that was shown has been deleted. Show another.")
        self.cell = self.layout.cell(index)

    def cellview_index(self) -> int:
        """-1 once the view, the layout or the cell is gone."""
        if any(part._destroyed() for part in (self.view, self.layout, self.cell)):
            return -1
        layouts = (self.view.cellview(i).layout() for i in range(self.view.cellviews()))
        return next((i for i, layout in enumerate(layouts) if layout == self.layout), -1)

    def layers(self) -> dict[str, int]:
        """Their indices by name, in the order of their numbers."""
        infos = {index: self.layout.get_info(index) for index in self.layout.layer_indexes()}
        ordered = sorted(infos, key=lambda index: (infos[index].layer, infos[index].datatype))
        return {str(infos[index]): index for index in ordered if not infos[index].anonymous()}

    def current_layer(self) -> str:
        """The one that is highlighted in the layer list, if any."""
        current = self.view.current_layer
        index = -1 if current.is_null() or current.at_end() else current.current().layer_index()
        return next((name for name, other in self.layers().items() if other == index), "")

    def layer_index(self, name: str) -> int:
        if name not in (layers := self.layers()):
            raise Refusal(
                f"The layout has no layer {name}." if name else "The layout has no layers."
            )
        return layers[name]

    def selection_box(self) -> pya.DBox:
        box = pya.DBox()
        for chosen in self.view.each_object_selected():
            part = chosen.inst() if chosen.is_cell_inst() else chosen.shape
            box += part.dbbox().transformed(chosen.source_dtrans())
        return box

    def ruler_box(self) -> pya.DBox:
        """A selected ruler, or else the selected shapes, or else the latest ruler."""
        rulers = [*self.view.each_annotation_selected()]
        if not rulers and not (box := self.selection_box()).empty():
            return box
        rulers = rulers or [*self.view.each_annotation()]
        return max(rulers, key=lambda ruler: ruler.id()).box() if rulers else pya.DBox()

    def region(self, kind: str, layers: list[str]) -> pya.DBox:
        if kind == "view":
            return self.view.box()
        if kind == "cell":
            box, lack = self.cell.dbbox(), f"Cell {self.cell.name} is empty."
        elif kind == "ruler":
            box, lack = self.ruler_box(), "Draw a ruler across the region, or select a box."
        elif kind == "selection":
            box, lack = self.selection_box(), "Nothing is selected."
        else:
            boxes = (self.cell.dbbox_per_layer(self.layer_index(name)) for name in layers)
            box = sum(boxes, pya.DBox())
            lack = f"Layer {layers[0]} has no shapes in cell {self.cell.name}."
        if box.empty():
            raise Refusal(lack)
        return with_margin(box) if kind in ("layer", "selection") else box

    def polygons(self, layer: str, window: pya.DBox) -> pya.Region:
        """All that touch the window, through the whole hierarchy."""
        shapes = self.cell.begin_shapes_rec_touching(self.layer_index(layer), window)
        shapes.shape_flags = pya.Shapes.SRegions
        found, vertex_count = pya.Region(), 0
        for count, place in enumerate(shapes.each(), 1):
            polygon = place.shape().polygon
            vertex_count += polygon.num_points()
            if count > MOST_SHAPES or vertex_count > MOST_VERTICES:
                raise Refusal(
                    f"Layer {layer} has over {MOST_SHAPES} shapes or {MOST_VERTICES} vertices in "
                    "the region. Choose a smaller one."
                )
            found.insert(polygon.transformed(place.trans()))
        return found

    def write_mask(self, layer: str, window_um: list[float], path: Path) -> None:
        reach_um = LARGEST_COORDINATE * self.layout.dbu
        if max(map(abs, window_um)) > reach_um:
            raise Refusal(f"The region goes past ±{reach_um:.0f} µm, where this layout ends.")
        polygons = self.polygons(layer, pya.DBox(*window_um))
        if polygons.is_empty():
            raise Refusal(f"Layer {layer} has no shapes in the region, in cell {self.cell.name}.")
        mask = pya.Layout()
        mask.dbu = self.layout.dbu
        mask.create_cell("MASK").shapes(mask.layer(1, 0)).insert(polygons)
        mask.write(str(path))
