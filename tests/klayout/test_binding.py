"""Has the C compiler compare the plug-in's declarations with the headers.

Usage: test_binding.py VERSION COMPILER...
"""

import ctypes
import subprocess
import sys
import unittest
from pathlib import Path
from unittest.mock import patch
from xml.etree import ElementTree

from surfsim_klayout import binding

ROOT = Path(__file__).resolve().parents[2]
VERSION, *COMPILER = sys.argv[1:]


def claims():
    def same(one, other):
        return f"__builtin_types_compatible_p({one}, {other})"

    for name, value in binding.CONSTANTS.items():
        yield f"{name} == {value}"
    for name, kind in binding.TYPES.items():
        if kind is not None:
            yield f"sizeof({name}) == {ctypes.sizeof(kind)}"
    for struct in binding.STRUCTS:
        for name, kind, length in binding.members_of(struct):
            yield f"offsetof({struct}, {name}) == {getattr(binding.TYPES[struct], name).offset}"
            yield same(f"__typeof__((({struct} *)0)->{name})", kind + f"[{length}]" * (length > 0))
    for name, signature in (binding.CALLBACKS | binding.FUNCTIONS).items():
        yield same(f"__typeof__({name})", " ".join(signature.split()))


def compiler_errors():
    headers = sorted((ROOT / "include/surfsim").glob("*.h"))
    lines = [f"#include <surfsim/{header.name}>" for header in headers]
    lines += [f'_Static_assert({claim}, "{claim}");' for claim in claims()]
    command = [*COMPILER, "-std=c11", "-fsyntax-only", "-I", ROOT / "include", "-x", "c", "-"]
    run = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True)
    return (run.stderr or "failed") if run.returncode else ""


class Binding(unittest.TestCase):
    def test_it_agrees_with_the_headers(self):
        self.assertEqual(compiler_errors(), "")

    def test_drift_is_caught(self):
        view = binding.STRUCTS["surfsim_view"].replace("int64_t shape", "double shape")
        with (
            patch.dict(binding.STRUCTS, surfsim_view=view),
            patch.dict(binding.FUNCTIONS, surfsim_wafer_destroy="void (surfsim_context *)"),
            patch.dict(binding.CONSTANTS, SURFSIM_SIDE_TOP=2),
        ):
            errors = compiler_errors()
        for name in ("shape", "surfsim_wafer_destroy", "SURFSIM_SIDE_TOP"):
            self.assertIn(name, errors)

    def test_a_misspelt_member_is_an_error(self):
        with self.assertRaises(AttributeError):
            binding.TYPES["surfsim_wafer_params"]().thickness = 1

    def test_the_package_has_the_version_of_the_libraries(self):
        grain = ElementTree.parse(ROOT / "tools/klayout/grain.xml")
        self.assertEqual(grain.findtext("version"), VERSION)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
