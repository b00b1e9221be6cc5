"""A roofline: no run is shorter than its busiest part of the machine needs."""

from dataclasses import dataclass
from typing import Any


@dataclass
class Work:
    """What a case needs by our algorithm, leaving out control, addressing and padding.

    Operations count one for each number, whether or not vectors hold several.
    """

    counted: str  # what the run did, such as "1.2e+08 removals"
    bytes_moved: float  # read or written, each array once in each pass over it
    bytes_held: float  # the working set, which decides the cache that they come from
    float32: float = 0  # additions, products, fused multiply-adds, comparisons, choices
    float64: float = 0
    int32: float = 0  # the same, logic and shifts; four bytes side by side count as one
    divide32: float = 0  # divisions and square roots
    divide64: float = 0
    scattered: float = 0  # single words read or written where data say


@dataclass
class Floor:
    seconds: float
    set_by: str


def bytes_per_s(rates: dict[str, Any], bytes_held: float) -> float:
    """That of the largest measured buffer within the working set, so as to err on the fast side."""
    streams = rates["streams"]
    within = [stream for stream in streams if stream["bytes"] <= bytes_held] or streams[:1]
    return float(within[-1]["bytes_per_s"])


def floor(work: Work, rates: dict[str, Any]) -> Floor:
    """`rates` is what bench_machine prints. Its four parts can all work at once."""

    def seconds(*kinds: str) -> float:
        return float(sum(getattr(work, kind) / rates[f"{kind}_per_s"] for kind in kinds))

    parts = [
        Floor(work.bytes_moved / bytes_per_s(rates, work.bytes_held), "memory"),
        Floor(seconds("float32", "float64", "int32"), "arithmetic"),
        Floor(seconds("divide32", "divide64"), "division"),
        Floor(seconds("scattered"), "scattered reads"),
    ]
    return max(parts, key=lambda part: part.seconds)
