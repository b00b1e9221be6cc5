"""Turns a closed chain of points, about a cell apart, into a polygon of few sides.

Lengths are in cells. Sides are fitted to their points, and corners are where the sides meet.
"""

import math
from dataclasses import dataclass

from .job import Loop, Point

# A shorter side is a corner that the grid has rounded, if the true corner is as near as this.
ROUNDING = 3.0
# A side is turned to a multiple of 45° if that moves its ends by less.
SNAP = 0.3
SLIGHTEST_BEND = math.radians(8)


def area_of(loop: Loop) -> float:
    pairs = zip(loop, loop[1:] + loop[:1], strict=True)
    return sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in pairs) / 2


@dataclass
class Line:
    through: Point
    direction: Point  # of length 1

    def offset(self, point: Point) -> float:
        """To the left."""
        dx, dy = point[0] - self.through[0], point[1] - self.through[1]
        return self.direction[0] * dy - self.direction[1] * dx

    def foot(self, point: Point) -> Point:
        offset = self.offset(point)
        return point[0] + offset * self.direction[1], point[1] - offset * self.direction[0]

    def sine_to(self, other: "Line") -> float:
        return self.direction[0] * other.direction[1] - self.direction[1] * other.direction[0]

    def meet(self, other: "Line") -> Point:
        (x, y), (dx, dy) = self.through, self.direction
        if (sine := self.sine_to(other)) == 0:
            return math.inf, math.inf
        along = other.offset(self.through) / sine
        return x + along * dx, y + along * dy


class Side:
    """A line fitted by least squares."""

    def __init__(self, points: Loop) -> None:
        self.points = points
        self.length = math.dist(points[0], points[-1])
        # The ends belong to the corners.
        trim = min(3, (len(points) - 1) // 4)
        core = points[trim : len(points) - trim]
        x, y = (sum(values) / len(core) for values in zip(*core, strict=True))
        # Squaring doubles the angles, so opposite ways along the line add up.
        spread = sum(complex(px - x, py - y) ** 2 for px, py in core)
        angle = math.atan2(spread.imag, spread.real) / 2
        snapped = round(angle / (math.pi / 4)) * math.pi / 4
        if abs(angle - snapped) * max(self.length, 4 * ROUNDING) / 2 < SNAP:
            angle = snapped
        self.line = Line((x, y), (math.cos(angle), math.sin(angle)))
        self.error = max(abs(self.line.offset(point)) for point in core)


def split(chain: Loop, tolerance: float) -> list[Loop]:
    """Into nearly straight runs that share their ends (Douglas and Peucker 1973)."""
    runs, pending = [], [chain]
    while pending:
        run = pending.pop()
        (x0, y0), (x1, y1) = run[0], run[-1]
        length = math.hypot(x1 - x0, y1 - y0)
        if length > 0:
            chord = Line(run[0], ((x1 - x0) / length, (y1 - y0) / length))
            errors = [abs(chord.offset(point)) for point in run]
        else:
            errors = [math.dist(run[0], point) for point in run]
        worst = errors.index(max(errors))
        if errors[worst] > tolerance:
            pending += [run[worst:], run[: worst + 1]]
        else:
            runs.append(run)
    return runs


def join_straight(sides: list[Side], tolerance: float) -> None:
    index = 0
    while index < len(sides) and len(sides) > 3:
        before, after = sides[index - 1], sides[index]
        joined = Side(before.points + after.points[1:])
        # Two sides that fold back on each other also fit one line.
        is_longer = joined.length >= max(before.length, after.length)
        is_bend = min(before.length, after.length) >= ROUNDING and (
            abs(before.line.sine_to(after.line)) > math.sin(SLIGHTEST_BEND)
        )
        if joined.error <= 0.7 * tolerance and is_longer and not is_bend:
            sides[index] = joined
            del sides[index - 1]
        else:
            index += 1


def sharpen(sides: list[Side]) -> None:
    for side in sorted(sides, key=lambda side: side.length):
        if side.length >= ROUNDING or len(sides) <= 4:
            return
        index = sides.index(side)
        before, after = sides[index - 1], sides[(index + 1) % len(sides)]
        corner = before.line.meet(after.line)
        is_rounding = math.dist(corner, side.line.through) < ROUNDING
        if is_rounding or min(before.length, after.length) < ROUNDING:
            del sides[index]


def corner_between(before: Side, after: Side) -> Loop:
    end, start = before.line.foot(before.points[-1]), after.line.foot(after.points[0])
    corner = before.line.meet(after.line)
    if min(math.dist(corner, end), math.dist(corner, start)) < 1.5 * ROUNDING:
        return [corner]
    if math.dist(end, start) > 1:
        return [end, start]
    return [((end[0] + start[0]) / 2, (end[1] + start[1]) / 2)]


def straighten(loop: Loop, tolerance: float) -> Loop:
    # The point farthest from any other is a corner, if there are any.
    first = max(range(len(loop)), key=lambda index: math.dist(loop[index], loop[0]))
    sides = [Side(run) for run in split(loop[first:] + loop[: first + 1], tolerance)]
    if len(sides) < 3:
        return loop
    join_straight(sides, tolerance)
    sharpen(sides)
    join_straight(sides, tolerance)
    return [point for i, side in enumerate(sides) for point in corner_between(sides[i - 1], side)]
