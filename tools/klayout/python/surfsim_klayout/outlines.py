"""Finds the rims, floors and holes of an etched wafer.

The height map says which cells belong to each. The grid rounds off the edge where a wall meets a
face or a floor, so each point of an outline is then placed by finding the wall at two levels near
that edge and continuing it. Lengths are in cells, and cell (i, j) has its centre at x = i, y = j.
"""

import math
from array import array
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from .job import Loop, Point
from .polygons import straighten

# Takes x, y, z in µm of many points, and tells which lie in silicon.
Probe = Callable[[list[float]], list[bool]]

SHALLOWEST = 0.5
# A floor has at least so many level cells, and takes in those within a band of their depth.
STEEPEST_FLOOR, SMALLEST_FLOOR, FLOOR_BAND = 0.05, 2, 0.5
# How far from the edge the wall is looked for, upwards or downwards.
LEVELS = (0.8, 2.0)
GENTLEST_WALL = 0.5  # as a slope
STRIDE, MOST_STRIDES, HALVINGS = 0.5, 10, 4
# How far a straight side's points may stray from a chord: on a wall, and on a staircase of cells.
WALL_TOLERANCE, STAIR_TOLERANCE = 0.45, 0.95


@dataclass
class HeightMap:
    heights_um: "array[float]"  # NaN in a hole
    columns: int
    origin_um: Point  # the first cell's centre
    cell_um: float
    thickness_um: float
    is_top: bool

    @property
    def rows(self) -> int:
        return len(self.heights_um) // self.columns

    @cached_property
    def depths(self) -> "array[float]":
        """From the original face; infinite in a hole."""
        face_um, down = (0, -1) if self.is_top else (-self.thickness_um, 1)
        scale = down / self.cell_um
        return array("f", ((z - face_um) * scale if z == z else math.inf for z in self.heights_um))

    @cached_property
    def deepest(self) -> float:
        return max(min(max(self.depths), self.thickness_um / self.cell_um), 0)

    def xy_um(self, x: float, y: float) -> Point:
        return self.origin_um[0] + x * self.cell_um, self.origin_um[1] + y * self.cell_um

    def xyz_um(self, x: float, y: float, depth: float) -> tuple[float, float, float]:
        """Of the nearest point among the cells' centres."""
        depth_um = depth * self.cell_um
        inside = self.xy_um(min(max(x, 0), self.columns - 1), min(max(y, 0), self.rows - 1))
        return *inside, -depth_um if self.is_top else depth_um - self.thickness_um

    def window_um(self) -> list[float]:
        return [*self.xy_um(-0.5, -0.5), *self.xy_um(self.columns - 0.5, self.rows - 0.5)]


@dataclass
class Crossing:
    """Where an outline passes between two cells."""

    x: float
    y: float
    inner_cell: int
    is_on_side: bool  # of the window


def points_of(loop: list[Crossing]) -> Loop:
    return [(crossing.x, crossing.y) for crossing in loop]


def walk_borders(chosen: bytes, columns: int) -> Iterator[list[Crossing]]:
    """Goes round the chosen cells, with them on the left."""
    rows = len(chosen) // columns

    def in_window(i: int, j: int) -> bool:
        return 0 <= i < columns and 0 <= j < rows

    def has(i: int, j: int) -> bool:
        return in_window(i, j) and chosen[j * columns + i] == 1

    # Every outline passes the left of a cell that begins a run.
    seen = set()
    for row in range(rows):
        padded, start = b"\0" + chosen[row * columns : (row + 1) * columns], -1
        while (start := padded.find(b"\0\1", start + 1)) >= 0:
            i, j, out_x, out_y = start, row, -1, 0
            loop = []
            while (i, j, out_x, out_y) not in seen:
                seen.add((i, j, out_x, out_y))
                is_on_side = not in_window(i + out_x, j + out_y)
                loop.append(Crossing(i + out_x / 2, j + out_y / 2, j * columns + i, is_on_side))
                ahead_x, ahead_y = -out_y, out_x
                if has(i + ahead_x + out_x, j + ahead_y + out_y):
                    i, j = i + ahead_x + out_x, j + ahead_y + out_y
                    out_x, out_y = -ahead_x, -ahead_y
                elif has(i + ahead_x, j + ahead_y):
                    i, j = i + ahead_x, j + ahead_y
                else:
                    out_x, out_y = ahead_x, ahead_y
            if loop:
                yield loop


@dataclass
class Search:
    """For a wall at one depth, along a level line that points into the silicon."""

    start: Crossing
    normal: Point
    depth: float
    void: float = math.nan  # the nearest places on the line known to be empty and solid
    solid: float = math.nan

    def place(self, distance: float) -> Point:
        return self.start.x + distance * self.normal[0], self.start.y + distance * self.normal[1]

    def next_distance(self) -> float:
        if math.isnan(self.void):
            return 0 if math.isnan(self.solid) else self.solid - STRIDE
        return self.void + STRIDE if math.isnan(self.solid) else (self.void + self.solid) / 2

    def wall(self) -> float:
        """NaN if there is none nearby."""
        return (self.void + self.solid) / 2


def find_walls(face: HeightMap, searches: list[Search], probe: Probe) -> None:
    def advance(active: list[Search]) -> None:
        distances = [search.next_distance() for search in active]
        points_um: list[float] = []
        for search, distance in zip(active, distances, strict=True):
            points_um += face.xyz_um(*search.place(distance), search.depth)
        answers = probe(points_um) if active else []
        for search, distance, is_solid in zip(active, distances, answers, strict=True):
            if is_solid:
                search.solid = distance
            else:
                search.void = distance

    for _ in range(MOST_STRIDES + 1):
        advance([search for search in searches if math.isnan(search.wall())])
    found = [search for search in searches if not math.isnan(search.wall())]
    for _ in range(HALVINGS):
        advance(found)


def outward_normal(loop: list[Crossing], index: int) -> Point:
    reach = min(3, len(loop) // 4)
    before, after = loop[index - reach], loop[(index + reach) % len(loop)]
    length = math.hypot(after.x - before.x, after.y - before.y) or 1
    return (after.y - before.y) / length, (before.x - after.x) / length


def follow_walls(
    face: HeightMap, loops: list[list[Crossing]], edge_depth: Callable[[int], float], probe: Probe
) -> list[Loop]:
    """Moves the loops to where the walls reach `edge_depth` of the cell inside."""
    pairs = {}
    for number, loop in enumerate(loops):
        for index, crossing in enumerate(loop):
            edge = edge_depth(crossing.inner_cell)
            # Below a rim and above a floor; nearer to it where the wall is low.
            span = -edge if edge > 0 else face.deepest
            scale = math.copysign(min(1, 0.7 * abs(span) / LEVELS[1]), span)
            normal = outward_normal(loop, index)
            if not crossing.is_on_side:
                pairs[number, index] = [Search(crossing, normal, edge + scale * h) for h in LEVELS]
    find_walls(face, [search for pair in pairs.values() for search in pair], probe)

    placed = [points_of(loop) for loop in loops]
    for (number, index), (near, far) in pairs.items():
        distance = near.wall() + (near.wall() - far.wall()) * LEVELS[0] / (LEVELS[1] - LEVELS[0])
        # A gentle slope meets the level too vaguely to be continued.
        is_steep = abs(near.wall() - far.wall()) < (LEVELS[1] - LEVELS[0]) / GENTLEST_WALL
        placed[number][index] = near.place(distance if is_steep else math.nan)
    return [fill_gaps(points, loop) for points, loop in zip(placed, loops, strict=True)]


def fill_gaps(placed: Loop, loop: list[Crossing]) -> Loop:
    """Leaves out a few points with no wall ahead, as at a corner. For many, the cells decide."""
    filled = []
    for index, point in enumerate(placed):
        near = [(index + step) % len(loop) for step in range(-2, 3)]
        if not math.isnan(point[0]):
            filled.append(point)
        elif all(math.isnan(placed[other][0]) for other in near):
            x, y = (
                sum(values) / len(near)
                for values in zip(*points_of([loop[i] for i in near]), strict=True)
            )
            filled.append((x, y))
    return filled


def finish(face: HeightMap, loops: list[Loop], tolerance: float = WALL_TOLERANCE) -> list[Loop]:
    polygons = (straighten(loop, tolerance) for loop in loops)
    return [[face.xy_um(*point) for point in polygon] for polygon in polygons if len(polygon) > 2]


def floor_depths(face: HeightMap) -> "array[float]":
    """For each cell, the depth of the floor that it is in, or 0. A terrace on a slope is none."""
    depths, columns = face.depths, face.columns

    def neighbours(cell: int) -> list[int]:
        left = cell - 1 if cell % columns else cell
        right = cell + 1 if (cell + 1) % columns else cell
        others = (left, right, cell - columns, cell + columns)
        return [other for other in others if 0 <= other < len(depths)]

    level = {
        cell
        for cell, depth in enumerate(depths)
        if SHALLOWEST < depth < math.inf
        and all(abs(depths[other] - depth) < STEEPEST_FLOOR for other in neighbours(cell))
    }
    floors, seen = array("f", [0]) * len(depths), bytearray(len(depths))
    for seed in sorted(level, key=depths.__getitem__, reverse=True):
        if seen[seed]:
            continue
        seen[seed], patch, leads_down = 1, [seed], False
        for cell in patch:
            for other in neighbours(cell):
                if abs(depths[other] - depths[seed]) >= FLOOR_BAND:
                    leads_down |= depths[seed] < depths[other] < math.inf
                elif not seen[other]:
                    seen[other] = 1
                    patch.append(other)
        level_count = len(level.intersection(patch))
        is_floor = level_count > 0.5 * len(patch) or not leads_down
        if is_floor and level_count >= SMALLEST_FLOOR:
            floor = median(depths[cell] for cell in patch)
            for cell in patch:
                floors[cell] = floor
    return floors


def trace_face(face: HeightMap, probe: Probe) -> tuple[list[Loop], list[Loop]]:
    """Its rims and its floors, in µm."""
    rims = [*walk_borders(bytes(depth > SHALLOWEST for depth in face.depths), face.columns)]
    depths = floor_depths(face)
    # Not round a pimple of one or two cells.
    floors = [
        loop for loop in walk_borders(bytes(map(bool, depths)), face.columns) if len(loop) > 6
    ]
    return (
        finish(face, follow_walls(face, rims, lambda _: 0, probe)),
        finish(face, follow_walls(face, floors, depths.__getitem__, probe)),
    )


def trace_holes(faces: list[HeightMap], probe: Probe) -> list[Loop]:
    """Where one can see through the wafer, in µm."""
    face = faces[0]
    holes = [*walk_borders(bytes(map(math.isinf, face.depths)), face.columns)]
    if len(faces) > 1:
        # The waist may lie at any depth, so the cells decide.
        return finish(face, [points_of(loop) for loop in holes], STAIR_TOLERANCE)
    return finish(face, follow_walls(face, holes, lambda _: face.deepest, probe))
