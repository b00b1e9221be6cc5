"""Starts the command on the recipes of format-1/, and stops it at a chosen moment."""

import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path

from harness import SURFSIM

FIXTURES = Path(__file__).resolve().parent / "format-1"
SIMULATORS = ["wet", "bosch", "lava", "tectonics"]

# A test run in the background inherits SIGINT turned off.
signal.signal(signal.SIGINT, signal.default_int_handler)


def start(name, out, *options):
    command = [SURFSIM, "run", FIXTURES / f"{name}.yaml", "--out", out, "--allow-passes", *options]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def wait_for(process, text):
    next(line for line in process.stderr if text in line)


def identity(path):
    return path.exists() and (path.stat().st_ino, path.stat().st_mtime_ns)


def run(name, out, *options, stop=None, after_s=0.0):
    """The exit status and the messages. The signal `stop` comes that long after the run's first
    checkpoint, which skips the time that the driver needs to start."""
    earlier = identity(out / "checkpoint.bin")
    with start(name, out, *options) as process:
        while stop and process.poll() is None and identity(out / "checkpoint.bin") == earlier:
            time.sleep(0.002)
        if stop:
            time.sleep(after_s)
            process.send_signal(stop)
        messages = process.stderr.read()
    return process.returncode, messages


def resumed_step(messages, lead="resuming"):
    """The time step from which a run went on, or 0. Only a wafer's first etch counts."""
    found = re.search(rf"{lead} at time step (\d+)(?: of step 2)?[.\n]", messages)
    return int(found[1]) if found else 0


def summary_of(out):
    return json.loads((out / "summary.json").read_bytes())


def last_step(summary):
    """Of the first etch, if there is one."""
    return summary["process"][1]["time_steps"] if "process" in summary else summary["steps"]


def results_of(out):
    """All that must not depend on where a run was stopped."""
    found = {os.path.relpath(p, out): p.read_bytes() for p in out.rglob("*") if p.is_file()}
    found.pop("checkpoint.bin", None)
    summary = json.loads(found["summary.json"])
    for key in "seconds", "peak_device_bytes", "resumes":
        summary.pop(key, None)
    return {**found, "summary.json": json.dumps(summary).encode()}
