"""What the tests of installing share: running commands in a folder outside the tree."""

import json
import os
import subprocess
from pathlib import Path

from harness import ToolCase

HOST = Path(__file__).resolve().parent / "host"
BUILD = Path(os.environ["BUILD"])
OPTIONS = {
    option["name"]: option["value"]
    for option in json.loads((BUILD / "meson-info/intro-buildoptions.json").read_bytes())
}


def run(*command, cwd=None, env=None):
    """Its standard output. Meson's LD_LIBRARY_PATH would lead a program back to the build."""
    inherited = {name: value for name, value in os.environ.items() if name != "LD_LIBRARY_PATH"}
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env={**inherited, **(env or {})},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    if done.returncode != 0:
        raise AssertionError(f"{command} gave {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


class OutsideCase(ToolCase):
    def assert_etches(self, program, kind, env=None):
        """`program` is host/etch.c."""
        self.assertAlmostEqual(float(run(program, cwd=self.folder, env=env)), 5, delta=0.3)
        self.assertEqual("[libsurfsim" in run("readelf", "--dynamic", program), kind == "shared")
