"""Sets rows beside their targets and the machine's limit, as JSON and as Markdown."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from limits.model import floor
from rows import Row

Entry = dict[str, Any]


def judged(row: Row, rates: dict[str, Any] | None) -> Entry:
    ratio = row.peer_s / row.ours_s
    limit = floor(row.work, rates) if row.work and rates else None
    return asdict(row) | {
        "ratio": ratio,
        "meets_target": row.target is None or ratio >= row.target,
        "limit_s": limit and limit.seconds,
        "limit_set_by": limit and limit.set_by,
        "share_of_limit": limit and limit.seconds / row.ours_s,
    }


def figure(value: float, digits: int = 3) -> str:
    """Rounded, and never with an exponent."""
    rounded = f"{value:.{digits - 1}e}"
    return f"{float(rounded):,.{max(0, digits - 1 - int(rounded.partition('e')[2]))}f}"


def markdown(headings: Sequence[str], lines: Sequence[Sequence[str]]) -> str:
    cells = [headings, *lines]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    padded = [[cell.ljust(n) for cell, n in zip(line, widths, strict=True)] for line in cells]
    padded.insert(1, ["-" * n for n in widths])
    return "\n".join(f"| {' | '.join(line)} |" for line in padded)


def speed_table(entries: Sequence[Entry]) -> str:
    def line(entry: Entry) -> list[str]:
        target, share = entry["target"], entry["share_of_limit"]
        missed = "" if entry["meets_target"] else ", missed"
        return [
            entry["case"],
            figure(entry["ours_s"]),
            entry["peer"],
            figure(entry["peer_s"]),
            figure(entry["ratio"]),
            "" if target is None else f"{target:g}{missed}",
            "" if share is None else f"{figure(100 * share, 2)} % of {entry['limit_set_by']}",
        ]

    headings = ["Case", "Ours, s", "Peer", "Peer, s", "Ratio", "Target", "Share of the limit"]
    return markdown(headings, [line(entry) for entry in entries])


def command_table(entries: Sequence[Entry]) -> str:
    def line(entry: Entry) -> list[str]:
        whole = entry["command"]
        seconds = whole["ours_s"], whole["ours_s"] - entry["ours_s"], whole["cold_s"]
        mib = whole["ours_mib"], whole["cold_mib"], whole["peer_mib"]
        return [
            entry["case"],
            *(f"{value:.2f}" for value in (*seconds, whole["peer_s"])),
            *(f"{value:.0f}" for value in mib),
        ]

    times = ["Whole command, s", "Not simulating, s", "Cold, s", "Peer, s"]
    lines = [line(entry) for entry in entries if entry["command"]]
    return markdown(["Case", *times, "MiB", "Cold, MiB", "Peer, MiB"], lines)
