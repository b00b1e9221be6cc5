"""Installs this build into a folder, moves it, and uses it from there as other projects would."""

import re
import shlex
import shutil
import tempfile
import unittest
from pathlib import Path

from harness import PIT, HeightMap
from outside import BUILD, HOST, OPTIONS, OutsideCase, run

KINDS = [kind for kind in ("shared", "static") if OPTIONS["default_library"] in (kind, "both")]
SANITIZE = [] if OPTIONS["b_sanitize"] == "none" else ["-fsanitize=" + OPTIONS["b_sanitize"]]


class Staged(OutsideCase):
    @classmethod
    def setUpClass(cls):
        scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", scratch / "stage")
        cls.prefix = (scratch / "stage" / OPTIONS["prefix"][1:]).rename(scratch / "moved")
        cls.lib = cls.prefix / OPTIONS["libdir"]
        cls.loader = {"LD_LIBRARY_PATH": str(cls.lib)}
        cls.version = run(BUILD / "surfsim", "--version").split()[1]

    def pkg_config(self, *arguments):
        env = {"PKG_CONFIG_PATH": str(self.lib / "pkgconfig")}
        moved = f"--define-variable=prefix={self.prefix}"
        return shlex.split(run("pkg-config", moved, *arguments, env=env))

    def assert_wrote_mesh(self):
        self.assertTrue((self.folder / "wafer.ply").read_bytes().startswith(b"ply"))
        (self.folder / "wafer.ply").unlink()

    def test_every_part_is_there(self):
        headers = sorted(path.name for path in (HOST.parents[2] / "include/surfsim").iterdir())
        self.assertEqual(
            sorted(p.name for p in (self.prefix / "include/surfsim").iterdir()), headers
        )
        for name in [
            "man/man1/surfsim.1",
            "bash-completion/completions/surfsim",
            "zsh/site-functions/_surfsim",
            "fish/vendor_completions.d/surfsim.fish",
            "doc/libsurfsim/LICENSE",
            "doc/libsurfsim/examples/cantilever.gds",
        ]:
            self.assertTrue((self.prefix / "share" / name).is_file(), name)
        for name in ("surfsim", "surfsim-io"):
            self.assertEqual(self.pkg_config("--modversion", name), [self.version])
            if "shared" in KINDS:
                link, soname = (
                    self.lib / f"lib{name}.so",
                    f"lib{name}.so.{self.version.split('.')[0]}",
                )
                self.assertEqual(link.resolve().name, f"{link.name}.{self.version}")
                self.assertIn(f"soname: [{soname}]", run("readelf", "--dynamic", self.lib / soname))

    def test_a_host_sees_only_public_names(self):
        for name in ("surfsim", "surfsim-io"):
            for kind in KINDS:
                flag, suffix = ("-D", "so") if kind == "shared" else ("-g", "a")
                table = run("nm", flag, "--defined-only", self.lib / f"lib{name}.{suffix}")
                names = re.findall(r"^\w+ \w (\S+)$", table, re.MULTILINE)
                self.assertGreater(len(names), 10)
                self.assertEqual([name for name in names if not name.startswith("surfsim_")], [])

    def test_the_tool_finds_its_libraries_and_etches(self):
        tool = self.prefix / OPTIONS["bindir"] / "surfsim"
        env = self.loader if OPTIONS["prefix"] == "/usr" else None
        loaded = re.findall(r"libsurfsim\S* => (\S+)", run("ldd", tool, env=env))
        folders = [Path(path).resolve().parent for path in loaded]
        self.assertEqual(folders, [self.lib.resolve()] * 2 if "shared" in KINDS else [])
        arguments = ["run", self.write(PIT), "--out=out", "--set=output.cutaway=false"]
        run(
            tool,
            *arguments,
            "--set=steps.2.time=",
            "--set=steps.2.depth=5",
            cwd=self.folder,
            env=env,
        )
        self.assertAlmostEqual(HeightMap(self.folder / "out/height.tif").deepest(), 5, delta=0.3)

    def test_pkg_config(self):
        for kind in KINDS:
            for compiler, names in [
                (["cc", "-std=c11"], ["surfsim"]),
                (["c++", "-DWITH_IO", "-x", "c++"], ["surfsim-io", "surfsim"]),
            ]:
                with self.subTest(kind=kind, compiler=compiler):
                    flags = self.pkg_config("--cflags", "--libs", names[0])
                    if kind == "static":
                        flags = ["-Wl,--as-needed", *(f"-l:lib{name}.a" for name in names)]
                        flags += self.pkg_config("--static", "--cflags", "--libs", names[0])
                    program = self.folder / "etch"
                    run(*compiler, *SANITIZE, HOST / "etch.c", "-o", program, *flags)
                    self.assert_etches(program, kind, self.loader)
            self.assert_wrote_mesh()

    def test_cmake(self):
        source, build = shutil.copytree(HOST, self.folder / "host"), self.folder / "build"
        for kind in KINDS:
            with self.subTest(kind):
                run(
                    *("cmake", "-G", "Ninja", "-S", source, "-B", build),
                    f"-DCMAKE_PREFIX_PATH={self.prefix}",
                    f"-DCMAKE_EXE_LINKER_FLAGS={' '.join(SANITIZE)}",
                    f"-Dsurfsim_USE_STATIC_LIBS={'ON' if kind == KINDS[-1] != KINDS[0] else 'OFF'}",
                )
                run("cmake", "--build", build)
                self.assert_etches(build / "etch_c", kind)
                self.assert_etches(build / "etch_cpp", kind)
                self.assert_wrote_mesh()

    @unittest.skipUnless("shared" in KINDS, "archives need a compiler to find their dependencies")
    def test_cmake_refuses_what_is_not_there(self):
        asked = {
            "0.0.1": 1,
            f"{self.version} EXACT": 1,
            f"0...{self.version}": 1,
            "OPTIONAL_COMPONENTS gui": 1,
            "0.0.1 EXACT": 0,
            f"0...<{self.version}": 0,
            "0.999": 0,
            "99": 0,
            "COMPONENTS gui": 0,
        }
        script = "cmake_minimum_required(VERSION 3.19)\nproject(host NONE)\n"
        for request in asked:
            script += f'set(surfsim_DIR "{self.lib}/cmake/surfsim" CACHE PATH "" FORCE)\n'
            script += f"find_package(surfsim {request} QUIET NO_DEFAULT_PATH)\n"
            script += (
                'if(surfsim_FOUND)\nmessage(STATUS "=1")\nelse()\nmessage(STATUS "=0")\nendif()\n'
            )
        self.write(script, "CMakeLists.txt")
        found = re.findall(r"-- =(\d)", run("cmake", "-G", "Ninja", "-B", "build", cwd=self.folder))
        self.assertEqual(dict(zip(asked, map(int, found), strict=True)), asked)


if __name__ == "__main__":
    unittest.main()
