#!/usr/bin/env python3
"""Fits measured depths with `surfsim fit`, and prints Markdown tables of what it predicts.

Each series is fitted to its narrowest and its widest trench. The exit status is 1 if a prediction
is more than 7 % off, or a fitted depth more than 1 %.

The figures are second hand, from github.com/sdelaurentiis123/plasma-etching-code:
- de Boer et al. (2002), doi:10.1109/JMEMS.2002.800928, Fig. 9, read off the plot to 0.3 µm in width
  and 0.5 µm in depth. The etch was continuous; a cycle here stands for 5 s of it.
- Tillocher et al. (2021), Micromachines 12, 1143.
"""

import argparse
import itertools
import json
import subprocess
import sys
import tempfile
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[1]
FITTED_LIMIT_PERCENT, PREDICTED_LIMIT_PERCENT = 1, 7


class Series(NamedTuple):
    name: str
    cycles: int
    depths_um: dict[float, float]  # by width in µm


SERIES = [
    Series("de Boer, 5.5 min", 66, {7.2: 16.4, 12.7: 16.4, 22.6: 17.2, 58.6: 16.8, 115.9: 17.4}),
    Series(
        "de Boer, 12.5 min",
        150,
        {2.8: 32.0, 6.7: 37.4, 11.8: 40.8, 23.7: 43.7, 53.3: 45.5, 105.4: 46.7},
    ),
    Series("de Boer, 25 min", 300, {6.4: 51.6, 9.7: 60.9, 18.7: 67.7, 42.5: 76.6, 74.6: 76.3}),
    Series("Tillocher", 1000, {4: 49.8, 10: 60.8}),
]


def fit(options: argparse.Namespace, series: Series, widths: Collection[float]) -> Any:
    """The summary of a fit to these widths."""
    rows = [
        f"{width},{depth},{width in widths},{min(width / 40, 0.125) if options.fine else ''}\n"
        for width, depth in series.depths_um.items()
    ]
    overrides = [f"steps.2.cycles={series.cycles}", "steps.2.depth_per_cycle=", *options.set]
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "depths.csv")
        table.write_text("width,depth,fit,resolution\n" + "".join(rows))
        command = [options.surfsim, "fit", ROOT / "examples/fit/etch.yaml", "--to", table]
        command += ["--out", folder, *(f"--set={override}" for override in overrides)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            sys.exit(done.stderr)
        return json.loads(Path(folder, "summary.json").read_text(encoding="utf-8"))


def error_percent(point: Any) -> float:
    return float(100 * (point["simulated"] / point["measured"] - 1))


def describe(summary: Any) -> str:
    values = [
        f"{value['key'].split('.')[-1]} {value['value']:g}"
        + (f" ± {100 * value['relative_error']:.0f} %" if value["determined"] else " (open)")
        + (" (on a bound)" if value["on_bound"] else "")
        for value in summary["values"]
    ]
    return ", ".join(values)


def report_ends(options: argparse.Namespace, series: Series) -> bool:
    """Whether the fit to the narrowest and the widest is within the limits."""
    summary = fit(options, series, (min(series.depths_um), max(series.depths_um)))
    print(f"\n{series.name}: {describe(summary)}; {summary['seconds']['simulate']:.1f} s,", end=" ")
    print(f"{summary['steps']} runs, {summary['full_runs']} of them in full;", end=" ")
    print(f"drafts off by up to {100 * summary['draft_error']:.1f} %\n")
    print("| Width, µm | Measured, µm | Simulated, µm | Error | |\n|---|---|---|---|---|")
    passes = True
    for width, point in zip(series.depths_um, summary["points"], strict=True):
        error, use = error_percent(point), "fitted" if point["fitted"] else "predicted"
        print(f"| {width} | {point['measured']} | {point['simulated']:.1f} ", end="")
        print(f"| {error:+.1f} % | {use} |")
        limit = FITTED_LIMIT_PERCENT if point["fitted"] else PREDICTED_LIMIT_PERCENT
        passes &= abs(error) <= limit
    for warning in summary["warnings"]:
        print("warning:", warning)
    return passes


def report_pairs(options: argparse.Namespace, series: Series) -> None:
    print("\n| Fitted widths, µm | Values | Worst prediction |\n|---|---|---|")
    for pair in itertools.combinations(series.depths_um, 2):
        summary = fit(options, series, pair)
        worst = max(
            (p for p in summary["points"] if not p["fitted"]), key=lambda p: abs(error_percent(p))
        )
        print(f"| {pair[0]}, {pair[1]} | {describe(summary)} ", end="")
        print(f"| {error_percent(worst):+.1f} % ({worst['name']}) |", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--surfsim", default=ROOT / "build/surfsim")
    parser.add_argument("--all-pairs", action="store_true", help="also fit every other two widths")
    parser.add_argument("--fine", action="store_true", help="halve the cells")
    parser.add_argument("--only", default="", help="part of the name of a series")
    parser.add_argument("--set", action="append", default=[], help="passed on to surfsim fit")
    options = parser.parse_args()
    passes = True
    for series in SERIES:
        if options.only in series.name:
            passes &= report_ends(options, series)
            if options.all_pairs and len(series.depths_um) > 2:
                report_pairs(options, series)
    return 0 if passes else 1


if __name__ == "__main__":
    sys.exit(main())
