"""Runs the command as ranks of mpirun, on this machine alone."""

import os
import subprocess
from pathlib import Path

from harness import SURFSIM


def mpirun(*ranks):
    """Each rank is its working folder, and then its arguments."""
    command = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "btl", "self,vader"]
    command += ["--mca", "pml", "ob1"]
    for folder, *arguments in ranks:
        command += ["-np", "1", "--wdir", folder, SURFSIM, *arguments, ":"]
    # All ranks use the kernels that a run of one process has compiled.
    caches = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    env = {"POCL_CACHE_DIR": str(caches / "pocl/kcache"), **os.environ}
    # Only whole stacks tell Open MPI's leaks from ours.
    env["ASAN_OPTIONS"] = env.get("ASAN_OPTIONS", "") + ":fast_unwind_on_malloc=0"
    return subprocess.run(
        command[:-1], env=env, capture_output=True, text=True, timeout=300, check=False
    )
