"""Compares the headers with the record of each release, and checks the comparison itself."""

import platform
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import abi

RECORDS = sorted(Path(__file__).parent.glob("*.abi"))
LAST_MEMBER = "} surfsim_counters;"


def breaks_after(*edits):
    with tempfile.TemporaryDirectory() as folder:
        include = Path(shutil.copytree(abi.INCLUDE, Path(folder, "include")))
        for name, old, new in edits:
            header = include / "surfsim" / name
            text = header.read_text("utf-8")
            assert old in text, old
            header.write_text(text.replace(old, new), "utf-8")
        return abi.breaks(include, RECORDS[0])


class Interface(unittest.TestCase):
    def test_no_release_is_broken(self):
        self.assertTrue(RECORDS)
        for record in RECORDS:
            self.assertEqual(abi.breaks(abi.INCLUDE, record), "")

    def test_no_struct_ends_in_padding(self):
        """A member added there would leave the size as it was, and be read from an old caller."""
        command = ["cc", "-Wpadded", "-fsyntax-only", f"-I{abi.INCLUDE}", "-xc", "-"]
        source = abi.stand_in(abi.INCLUDE) + "struct planted { double d; int i; };"
        done = subprocess.run(command, input=source, capture_output=True, text=True, check=True)
        places = re.findall(r"^(\S*?):.*padding .*alignment boundary", done.stderr, flags=re.M)
        self.assertEqual(places, ["<stdin>"])

    def test_additions_are_allowed(self):
        function = "\nSURFSIM_API void surfsim_new(void);"
        report = breaks_after(
            ("context.h", LAST_MEMBER, f"double added;\n{LAST_MEMBER}{function}"),
            ("context.h", "SURFSIM_OK = 0,", "SURFSIM_OK = 0, SURFSIM_NEW = 99,"),
            ("wafer.h", "int32_t reserved;", "int32_t now_used;"),
        )
        self.assertEqual(report, "")

    def test_breaks_are_found(self):
        for named, *edit in [
            ("kernel_launches", "context.h", "uint64_t kernel_l", "double a; uint64_t kernel_l"),
            ("compile_s", "context.h", "double compile_s", "double compiling_s"),
            ("compile_s", "context.h", "double compile_s", "uint64_t compile_s"),
            ("surfsim_version", "context.h", "surfsim_version(", "surfsim_release("),
            ("surfsim_lava_advance", "lava.h", "lava, double time_s", "lava, float time_s"),
            ("SURFSIM_SIDE_BOTH", "wafer.h", "SIDE_BOTH = 3", "SIDE_BOTH = 4"),
            ("surfsim_vent", "lava.h", "} surfsim_vent;", "double added;\n} surfsim_vent;"),
        ]:
            with self.subTest(edit):
                self.assertIn(named, breaks_after(edit))


if __name__ == "__main__":
    if not shutil.which("abidiff") or platform.machine() != "x86_64":
        print("this needs abigail-tools, and the records are of x86-64")
        sys.exit(77)
    unittest.main()
