"""Builds the latest commit outside the tree: from a release archive, and as a subproject."""

import json
import re
import shutil
import sys
import tarfile
import unittest

from harness import PIT, HeightMap
from outside import HOST, OutsideCase, run

ROOT = HOST.parents[2]
LEAN = ["--buildtype=plain", "-Dtests=disabled", "-Dbenchmarks=disabled", "-Dexamples=disabled"]


class Sources(OutsideCase):
    def setUp(self):
        super().setUp()
        self.clone = self.folder / "clone"
        run("git", "init", self.clone)
        run("git", "pull", "--depth=1", ROOT, "HEAD", cwd=self.clone)

    def test_a_release_archive(self):
        run("meson", "setup", "build", *LEAN, cwd=self.clone)
        run("meson", "dist", "-C", "build", "--no-tests", "--formats=gztar", cwd=self.clone)
        (archive,) = (self.clone / "build/meson-dist").glob("*.tar.gz")
        with tarfile.open(archive) as files:
            files.extractall(self.folder)
        shutil.rmtree(self.clone)

        source, prefix = self.folder / archive.name.removesuffix(".tar.gz"), self.folder / "opt"
        run("meson", "setup", "build", f"--prefix={prefix}", *LEAN, cwd=source)
        run("meson", "install", "-C", "build", cwd=source)
        shutil.rmtree(source)
        recipe = self.write(PIT.replace("time: 10 min", "depth: 5"))
        run(prefix / "bin/surfsim", "run", recipe, "--out=out", cwd=self.folder)
        self.assertAlmostEqual(HeightMap(self.folder / "out/height.tif").deepest(), 5, delta=0.3)

    def test_a_wrap(self):
        host = shutil.copytree(HOST, self.folder / "host")
        self.write(
            f"[wrap-git]\nurl = {self.clone.as_uri()}\nrevision = HEAD\ndepth = 1\n\n"
            "[provide]\ndependency_names = surfsim, surfsim-io\n",
            "host/subprojects/libsurfsim.wrap",
        )
        run("meson", "setup", "build", "--force-fallback-for=libsurfsim", cwd=host)
        run("meson", "compile", "-C", "build", cwd=host)
        for kind in ("shared", "static"):
            self.assert_etches(host / "build" / f"etch_{kind}", kind)

        def introspect(subject):
            return json.loads(run("meson", "introspect", "build", subject, cwd=host))

        self.assertEqual(introspect("--tests"), [])
        programs = [t["name"] for t in introspect("--targets") if t["type"] == "executable"]
        self.assertEqual(sorted(programs), ["etch_shared", "etch_static"])
        self.assertEqual({d["name"] for d in introspect("--dependencies")}, {"OpenCL", "threads"})

        # Without libsurfsim-io, the headers that are installed declare only what is there.
        run("meson", "install", "-C", "build", "--destdir", self.folder / "stage", cwd=host)
        (archive,) = self.folder.glob("stage/**/libsurfsim.a")
        defined = set(run("nm", "-g", "--defined-only", archive).split())
        headers = "".join(path.read_text("utf-8") for path in self.folder.glob("stage/**/*.h"))
        declared = set(re.findall(r"SURFSIM_API [^(;#]*\b(surfsim_\w+)\(", headers))
        self.assertEqual(declared, {name for name in defined if name.startswith("surfsim_")})


if __name__ == "__main__":
    if not (ROOT / ".git").exists():
        print("this is not a git checkout")
        sys.exit(77)
    unittest.main()
