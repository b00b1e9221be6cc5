"""surfsim pass, on arrays in files. Few passes are compiled, since each takes a second."""

import random
import re
import unittest
from html.parser import HTMLParser
from itertools import pairwise

import npy
from harness import EXAMPLES, ToolCase

SCALE = """\
pass scale(inout float z[], in int3 ids[], float2 by, out int3 sums[], out int count,
           out int3 extent) {
    spawn (len(z)) { z[thread.rank] = z[thread.rank] * by.x + by.y; }
    resize(sums, len(ids));
    spawn (len(ids)) { sums[thread.rank] = ids[thread.rank] + 1; }
    count = len(z);
    extent = shape(z);
}
"""
# Its comment and its name must stay text on the page.
MIRROR = """\
pass mirror(in float z[], int stray, out float doubled[], out float mirrored[]) {
    spawn (len(z)) {
        doubled[thread.rank] = 2 * z[thread.rank];
    }
    spawn (len(z)) {
        int own = thread.rank;
        float near = z[own]; // <script>alert("&amp;")</script>
        thread.sortby(-own);
        if (own == 0)
            printf("last: %d\\n", thread.rank);
        watch(seen, near);
        mirrored[thread.rank + stray] = near + doubled[own];
    }
}
"""
MIRROR_NAME = "<b>&mirror.pass"
TRIANGLES = EXAMPLES / "passes/vertex_triangles.pass"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.ids, self.text = set(), set(), set(), ""
        self.feed(path.read_text(encoding="utf-8"))
        self.boxes = re.split(r"\n\d+\. ", self.text.split(MIRROR_NAME + "\n")[0])[1:]

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links |= {value for key, value in attrs if key in ("href", "src")}
        self.ids |= {"#" + value for key, value in attrs if key == "id"}
        self.text += "|" if tag == "td" else ""

    def handle_data(self, data):
        self.text += data


class Command(ToolCase):
    def succeed(self, *arguments):
        done = self.surfsim("pass", *arguments, "--out", "out")
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def result(self, name):
        return npy.load(self.folder / "out" / f"{name}.npy")

    def scale(self, z, ids=None):
        return [
            self.write(SCALE, "scale.pass"),
            f"--array=z={self.write(z, 'z.npy')}",
            f"--array=ids={self.write(ids or npy.pack(range(6), '<i8', (2, 3)), 'ids.npy')}",
            "--set=by=2,0.5",
        ]

    def mirror(self, stray=0):
        z = self.write(npy.pack([1, 2, 3, 4, 5, 6], shape=(2, 3)), "z.npy")
        return [self.write(MIRROR, MIRROR_NAME), "--array", f"z={z}", "--set", f"stray={stray}"]

    def refuse(self, arguments, *parts):
        self.assert_refused(["pass", *arguments, "--out", "out"], parts)

    def test_arrays_keep_their_shapes_and_scalars_are_printed(self):
        printed = self.succeed(*self.scale(npy.pack(range(24), shape=(1, 2, 3, 4))))
        self.assertEqual(self.result("z"), ([2 * n + 0.5 for n in range(24)], "<f4", (1, 2, 3, 4)))
        self.assertEqual(self.result("sums"), ([1, 2, 3, 4, 5, 6], "<i4", (2, 3)))
        self.assertEqual(self.result("count"), ([24], "<i4", ()))
        self.assertIn("count = 24\nextent = 4,3,2\n", printed)

    def test_every_way_that_numpy_saves_gives_the_same(self):
        rows, columns = [0, 1, 1, 1, 0, 0], [0, 1, 1, 0, 1, 0]
        files = [npy.pack(rows, descr, (2, 3)) for descr in (">f8", "<f2", "|b1", ">u2", "|i1")]
        files.append(npy.pack(columns, ">i8", (2, 3), fortran=True, version=2))
        files.append(npy.pack(rows, "<u8", "(2L, 3L)", version=3))
        for file in files:
            self.succeed(*self.scale(file))
            self.assertEqual(self.result("z"), ([2 * n + 0.5 for n in rows], "<f4", (2, 3)), file)
        self.succeed(*self.scale(npy.pack([], shape=(3, 0))))
        self.assertEqual(self.result("z"), ([], "<f4", (3, 0)))

    def test_bad_files_are_refused_by_name(self):
        record = "{'descr': [('a', '<f4')], 'fortran_order': False, 'shape': (1,), }"
        for file, cause in [
            (npy.pack([1, 2], shape=(10**12, 10**12)), "claims 1e+24 numbers, but it holds 2"),
            (npy.pack([1, 2])[:-1], "cut short"),
            (npy.pack([1, 2])[:40], "header is damaged"),
            (npy.pack([1], shape=(-1,)), "header is damaged"),
            (b"\x93NUMPY\2\0\xff\xff\xff\xff{}", "header is damaged"),
            (npy.pack([1], version=4), "version 4"),
            (npy.pack([1, 2]).replace(b"<f4", b"<c8"), '"<c8"'),
            (npy.header(record) + bytes(4), "a record of fields"),
            (b"PK\3\4" + bytes(40), ".npz"),
            (b"", "not a .npy file"),
        ]:
            self.refuse(self.scale(file), "z.npy", cause)

    def test_numbers_that_do_not_fit_are_refused(self):
        z = npy.pack([1])
        self.refuse(self.scale(npy.pack([0, 1e300], "<f8")), "number 1 (from 0) is 1e+300")
        self.refuse(self.scale(z, npy.pack([0, 0, 2**31], "<i8")), "2147483648", "array of int")
        self.refuse(self.scale(z, npy.pack([0, 0.5, 1])), "ids.npy: number 1 (from 0) is 0.5")
        self.refuse(self.scale(z, npy.pack([0, 1], "<i4")), "vectors of 3")

    def test_mistakes_on_the_command_line(self):
        given = self.scale(npy.pack([1]))
        self.refuse(given[:3], "scale.pass:1: nothing is given for by; add --set by=VALUE")
        self.refuse([*given, "--array", "idz=z.npy"], 'did you mean "ids"')
        self.refuse([*given, "--set", "z=1"], "z is an array")
        self.refuse([*given, "--set", "by=2 um"], "without a unit")
        self.refuse([*given, "--array", "z.npy"], "NAME=FILE.npy")
        self.refuse([*given, "--pass", "scal"], 'did you mean "scale"')
        self.refuse([*given, "--why", "z"], "as in z[12]")
        self.refuse([self.write("pass p() {\n  barrier;\n}", "bad.pass")], "bad.pass:2:3: ")
        self.assert_refused(["pass", *given, "--out", "."], ["would replace the input z.npy"])

    def test_the_source_is_printed_from_text_as_windows_saves_it(self):
        plain = self.succeed(self.write(SCALE, "scale.pass"), "--source")
        self.assertIn("#line", plain)
        self.write(SCALE.replace("\n", "\r\n").encode("utf-16"), "scale.pass")
        self.assertEqual(self.succeed("scale.pass", "--source"), plain)
        self.assertFalse((self.folder / "out").exists())

    def test_the_page_follows_a_value_back(self):
        self.assertIn("last: 5\n", self.succeed(*self.mirror(), "--why", "mirrored[0,1]"))
        self.assertEqual(self.result("mirrored"), ([18, 15, 12, 9, 6, 3], "<f4", (2, 3)))
        self.assertEqual(self.result("seen")[0], [6, 5, 4, 3, 2, 1])
        page = Page(self.folder / "out/why.html")
        asked, source = page.boxes
        self.assertIn("mirrored[1] = 15\nIt was written by thread 1, on line 12", asked)
        self.assertEqual(
            re.findall(r"^\|\d+\|(\d+\|.*?\|.*?\|\d+)\|", asked, re.MULTILINE),
            [
                "4|read z[4] = 5|the input|7",
                "1|thread 4 became thread 1||8",
                "1|read doubled[4] = 10|see 2|12",
                "1|wrote mirrored[1] = 15||12",
            ],
        )
        self.assertIn("It was written by thread 4, on line 3", source)
        self.assertIn('<script>alert("&amp;")</script>', asked)
        self.assertNotIn("script", page.tags)
        self.assertIn(MIRROR_NAME, page.text)
        self.assertLessEqual(page.links, page.ids)

    def test_a_pass_that_fails_leaves_the_page_and_no_arrays(self):
        self.refuse([*self.mirror(stray=1), "--checked"], f"{MIRROR_NAME}:12:", "thread 5")
        done = self.surfsim("pass", *self.mirror(stray=1), "--why=mirrored[0]", "--out=out")
        self.assertEqual(done.returncode, 2)
        self.assertEqual([path.name for path in (self.folder / "out").iterdir()], ["why.html"])
        text = Page(self.folder / "out/why.html").text
        self.assertIn("The pass failed", text)
        self.assertIn("Nothing wrote it", text)

    def test_triangles_around_each_vertex(self):
        draw = random.Random(1)
        mesh = [draw.sample(range(2, 400), 3) for _ in range(500)]
        obj = [f"v {n} {n * n} {n % 7}" for n in range(400)]
        obj += [f"f {a + 1} {b + 1} {c + 1}" for a, b, c in mesh]
        corners = [vertex for triangle in mesh for vertex in triangle]
        expected = [[t for t in range(500) if v in mesh[t]] for v in range(max(corners) + 1)]
        self.write(npy.pack(corners, "<i8", (500, 3)), "mesh.npy")
        for name in "mesh.npy", self.write("\n".join(obj) + "\n", "mesh.obj"):
            self.succeed(TRIANGLES, "--array", f"corners={name}", "--why", "first[9]")
            first, triangles = self.result("first")[0], self.result("triangles")[0]
            self.assertEqual([triangles[a:b] for a, b in pairwise(first)], expected)
        neighbour = Page(self.folder / "out/why.html").boxes[1]
        self.assertIn(f"vertex of thread {first[9] - 1} = ", neighbour)
        last_before = max((vertex, at) for at, vertex in enumerate(corners) if vertex < 9)
        self.assertIn(f"read corners[{last_before[1]}] = {last_before[0]}|the input", neighbour)


if __name__ == "__main__":
    unittest.main()
