"""Stops each recipe of format-1/ midway, keeps its file, and notes an unbroken run's figures.

    SURFSIM=build/surfsim PYTHONPATH=tests/io python3 tests/checkpoint/make_fixtures.py [NAME]...

The files of a format that has been released stay as they are; a new format gets a new folder.
"""

import json
import re
import shutil
import signal
import struct
import sys
import tempfile
from pathlib import Path

from stopping import FIXTURES, SIMULATORS, last_step, resumed_step, run, summary_of

FIGURES = {
    "wet": ["openings.0.depth_um", "process.1.atoms_removed", "passes.tally.runs"],
    "bosch": ["openings.0.depth_um", "process.1.cycles", "openings.0.underetch_um"],
    "lava": ["volume.on_map", "max_thickness_m", "covered_cells", "passes.tally.runs"],
    "tectonics": ["time_s", "mean_pressure_pa", "highest_top_m", "remeshes", "passes.tally.runs"],
    "hazard": ["steps"],
}
# Once the rock yields, round-off grows: by step 1500 it is worth 1 % of the pressure.
SHORTENED = {"tectonics": ["--set=steps=900"]}


def figure(summary, path):
    for key in path.split("."):
        summary = summary[int(key) if key.isdigit() else key]
    return summary


def write_fuzz_seed(name, saved):
    """Without the simulator's state. The fuzz target mends the checksum."""
    (count,) = struct.unpack_from("<I", saved, len(saved) - 8)
    length_at = len(saved) - 8 - 12 * count + 4
    (length,) = struct.unpack_from("<Q", saved, length_at)
    seed = saved[:12] + saved[12 + length : length_at] + bytes(8) + saved[length_at + 8 :]
    (FIXTURES.parents[1] / f"fuzz/seeds/checkpoint/{name}.bin").write_bytes(seed)


def stop_midway(name, out, summary):
    """Gives the time step that the checkpoint holds."""
    options = ["--resume", "--checkpoint-every=0.000001s"]
    for _ in range(30):
        status, messages = run(name, out, *options, stop=signal.SIGTERM)
        share = (step := resumed_step(messages, "holds the run")) / last_step(summary)
        if status != 1 or share > 0.7 or re.search(r"step [34]\.", messages):
            shutil.rmtree(out)
        elif share > 0.2:
            shutil.copy(out / "checkpoint.bin", FIXTURES / f"{name}.bin")
            write_fuzz_seed(name, (out / "checkpoint.bin").read_bytes())
            return step
    sys.exit(f"{name} could not be stopped midway")


def keep_half_of_journal(out):
    journal, end = (out / "journal.bin").read_bytes(), 24
    for _ in range(3):
        end += 24 + struct.unpack_from("<Q", journal, end + 8)[0]
    (FIXTURES / "hazard.bin").write_bytes(journal[:end])
    return 3


def main():
    for name in sys.argv[1:] or [*SIMULATORS, "hazard"]:
        with tempfile.TemporaryDirectory() as scratch:
            out = Path(scratch) / "out"
            status, messages = run(name, out, *SHORTENED.get(name, []))
            if status != 0:
                sys.exit(messages)
            summary = summary_of(out)
            if name == "hazard":
                step = keep_half_of_journal(out)
            else:
                step = stop_midway(name, Path(scratch) / "stopped", summary)
        known = {"resumes_at": step, "figures": {p: figure(summary, p) for p in FIGURES[name]}}
        (FIXTURES / f"{name}.json").write_text(json.dumps(known, indent=2) + "\n")


if __name__ == "__main__":
    main()
