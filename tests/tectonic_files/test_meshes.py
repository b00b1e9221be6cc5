"""Meshes of tetrahedra as VTK, meshio, Gmsh and TetGen write them, and damaged ones."""

import os
import random
import subprocess
from pathlib import Path

from tectonic_case import TWO_LAYERS, TectonicCase, main, meshio, np, volumes

PRINT_MESH = Path(os.environ["PRINT_MESH"]).resolve()
FIXTURES = Path(__file__).resolve().with_name("fixtures")
ASCII_VTU = (FIXTURES / "ascii.vtu").read_text()

NODES = "# by hand\n5 3 0 1\n1 0 0 0 1\n2 1 0 0 1\n3 0 1 0 1\n4 0 0 1 1 # apex\n5 0 0 -1 1\n"
ELEMENTS = "2 4 0\n1 1 2 3 4\n2 2 1 3 5\n"
MSH = """\
$MeshFormat
2.2 0 8
$EndMeshFormat
$Comments
anything
$EndComments
$Nodes
5
50 0 0 -1
10 0 0 0
20 1 0 0
30 0 1 0
40 0 0 1
$EndNodes
$Elements
3
7 15 2 0 1 10
8 4 2 5 1 10 20 30 40
9 4 2 0 2 20 10 30 50
$EndElements
"""
POLY = """\
12 3 0 0
1 0 0 0
2 12 0 0
3 12 4 0
4 0 4 0
5 0 0 -4
6 12 0 -4
7 12 4 -4
8 0 4 -4
9 0 0 -10
10 12 0 -10
11 12 4 -10
12 0 4 -10
11 0
{facets}0
2
1 6 2 -2 7 9
2 6 2 -7 9 9
"""
QUADS = [(i + 1, i + 2, i + 3, i + 4) for i in (0, 4, 8)] + [
    (i + k + 1, i + (k + 1) % 4 + 1, i + (k + 1) % 4 + 5, i + k + 5)
    for i in (0, 4)
    for k in range(4)
]


class Meshes(TectonicCase):
    def attempt(self, name):
        return subprocess.run(
            [PRINT_MESH, name], cwd=self.folder, capture_output=True, text=True, errors="replace"
        )

    def read(self, name, warning=""):
        done = self.attempt(name)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn(warning, done.stderr)
        self.assertEqual(bool(warning), bool(done.stderr), done.stderr)
        rows = (line.split() for line in done.stdout.splitlines())
        mesh = {row[0]: np.array(row[1:], dtype=float) for row in rows}
        mesh["xyz"] = mesh["xyz"].reshape(-1, 3)
        mesh["corners"] = mesh["corners"].astype(int).reshape(-1, 4)
        mesh["volumes"] = volumes(mesh["xyz"], mesh["corners"])
        self.assertGreater(mesh["volumes"].min(), 0)
        self.assertEqual(len(np.unique(mesh["corners"])), len(mesh["xyz"]))
        return mesh

    def assert_unreadable(self, name, *parts):
        done = self.attempt(name)
        self.assertEqual(done.returncode, 2, parts)
        for part in parts:
            self.assertIn(part, done.stderr)

    def assert_two_layers(self, mesh):
        self.assertAlmostEqual(mesh["volumes"][mesh["region"] == 7].sum(), 12 * 4 * 4)
        self.assertAlmostEqual(mesh["volumes"][mesh["region"] == 9].sum(), 12 * 4 * 6)
        self.assertAlmostEqual(mesh["volumes"].sum(), 12 * 4 * 10)

    def test_every_encoding_of_vtk(self):
        paths = sorted(FIXTURES.glob("*.vtu"))
        self.assertEqual(len(paths), 9)
        for path in paths:
            with self.subTest(path.name):
                mesh = self.read(path)
                self.assertEqual(len(mesh["xyz"]), 8)
                self.assertAlmostEqual(mesh["volumes"].sum(), 1)
                self.assertEqual(list(mesh["temperature"]), list(300 + mesh["xyz"] @ (1, 2, -100)))
                self.assertEqual(list(mesh["region"]), [-2, -1, 0, 1, 2])
                stress = [i + part / 10 for i in range(1, 6) for part in range(1, 7)]
                np.testing.assert_allclose(mesh["stress"], stress, rtol=1e-15)

    def test_gmsh_and_meshio(self):
        forms = [(version, binary) for version in ("2.2", "4.1") for binary in (0, 1)]
        saves = "".join(
            f'Mesh.MshFileVersion = {v}; Mesh.Binary = {b}; Save "{{0}}{v}-{b}.msh";\n'
            for v, b in forms
        )
        self.gmsh(
            TWO_LAYERS
            + saves.format("groups")
            + 'Mesh.SaveAll = 1; Mesh.SaveParametric = 1; Save "parametric.msh";\n'
            + "Mesh.SaveAll = 0; Mesh.SaveParametric = 0;\n"
            + 'Mesh.MshFileVersion = 4.0; Mesh.Binary = 0; Save "4.0.msh";\n'
            + 'Physical Volume("both", 20) = {1, 2};\n'
            + saves.format("shared")
            + "Delete Physicals; SetOrder 2;\n"
            + saves.format("curved")
        )
        first = self.read("groups4.1-1.msh")
        self.assertEqual((first["name:crust"], first["name:mantle"]), (7, 9))
        for version, binary in forms:
            with self.subTest(version=version, binary=binary):
                mesh = self.read(f"groups{version}-{binary}.msh")
                self.assert_two_layers(mesh)
                np.testing.assert_allclose(
                    mesh["xyz"][mesh["corners"]], first["xyz"][first["corners"]], atol=1e-13
                )
                self.assert_two_layers(self.read(f"shared{version}-{binary}.msh", "several"))
                mesh = self.read(f"curved{version}-{binary}.msh", "only their corners")
                self.assertEqual(len(mesh["xyz"]), len(first["xyz"]))
                self.assertAlmostEqual(mesh["volumes"][mesh["region"] == 1].sum(), 12 * 4 * 4)
        self.assert_two_layers(self.read("parametric.msh"))
        self.assert_unreadable("4.0.msh", "4.0.msh:2:", "version 4 ", "-format msh41")

        converted = meshio.read(self.folder / "groups2.2-0.msh")
        for options in ({"binary": False}, *({"compression": c} for c in (None, "zlib", "lzma"))):
            meshio.vtu.write(self.folder / "converted.vtu", converted, **options)
            self.assert_two_layers(self.read("converted.vtu"))

    def test_fields_of_gmsh(self):
        cube = self.read(FIXTURES / "raw.vtu")
        fields = {"plastic strain": [np.arange(5) / 8], "unknown": [np.ones((5, 3))]}
        mesh = meshio.Mesh(
            cube["xyz"],
            [("tetra", cube["corners"])],
            point_data={"velocity": 2 * cube["xyz"]},
            cell_data=fields,
        )
        meshio.gmsh.write(self.folder / "start.msh", mesh, "2.2", binary=False)
        self.gmsh(
            'Merge "start.msh"; Mesh.Binary = 1; Mesh.MshFileVersion = 4.1;\n'
            'Save View[0] "nodes.msh"; Save View[1] "cells.msh";\n'
        )
        self.assertIn(b"4.1 1 8", (self.folder / "nodes.msh").read_bytes())
        for name in ("start.msh", "nodes.msh"):
            read = self.read(name)
            np.testing.assert_array_equal(read["velocity"], 2 * read["xyz"].ravel())
        for name in ("start.msh", "cells.msh"):
            np.testing.assert_array_equal(self.read(name)["plastic_strain"], np.arange(5) / 8)

    def test_tetgen(self):
        facets = "".join("1\n4 {} {} {} {}\n".format(*quad) for quad in QUADS)
        self.write(POLY.format(facets=facets), "box.poly")
        for switches, warning in (("-pqaA", ""), ("-pqaAz", ""), ("-pqaAo2", "their corners")):
            self.execute("tetgen", switches, "box.poly")
            for name in ("box.1.node", "box.1.ele"):
                self.assert_two_layers(self.read(name, warning))

    def test_text_as_windows_saves_it(self):
        for files in ({"a.node": NODES, "a.ele": ELEMENTS}, {"a.msh": MSH}, {"a.vtu": ASCII_VTU}):
            readings = []
            for encoding, ending in (("ascii", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")):
                for name, text in files.items():
                    self.write(text.replace("\n", ending).encode(encoding), name)
                readings.append(self.attempt(name).stdout)
            self.assertIn("corners", readings[0])
            self.assertEqual(readings, 3 * readings[:1])

    def test_inverted_elements_are_named(self):
        self.write(NODES, "a.node")
        self.write("3 4\n11 1 2 3 4\n12 1 2 3 5\n13 2 1 3 5\n", "a.ele")
        self.assert_unreadable("a.ele", "1 of 3 elements is inverted or flat: element 12")
        self.write("3 4\n11 2 1 3 4\n12 1 2 3 5\n13 1 2 4 5\n", "a.ele")
        self.assert_unreadable("a.ele", "inverted or flat: element 13")
        self.write("2 4\n1 2 1 3 4\n2 1 2 3 5\n", "a.ele")
        self.read("a.node", "every element is inverted")
        flipped = ASCII_VTU.replace("2 4 8 3", "4 2 8 3")
        self.assert_unreadable(self.write(flipped, "a.vtu"), "element 2")

    def test_mistakes_are_named(self):
        texts = {"a.node": NODES, "a.ele": ELEMENTS, "a.msh": MSH, "a.vtu": ASCII_VTU}
        for name, old, new, *parts in (
            ("a.node", "5 3 0 1", "5 2 0 1", "a.node:2:", "must be 3"),
            ("a.node", "2 1 0 0", "2 1,5 0 0", "a.node:4:", "decimal point"),
            ("a.node", "2 1 0 0 1", "2 1 0", "a.node:4:", "the line ends"),
            ("a.node", "5 3 0 1", "4 3 0 1", "a.node:7:", "more nodes than the 4"),
            ("a.node", "5 3 0 1", "5000000 3 0 1", "cannot hold"),
            ("a.node", "3 0 1 0", "2 0 1 0", "two nodes have the number 2"),
            ("a.ele", "3 5", "3 6", "a.ele:3:", "no node 6"),
            ("a.ele", "2 4 0", "3 4 0", "the file ends"),
            ("a.msh", "9 4 2", "9 5 2", "a.msh:19:", "hexahedron"),
            ("a.msh", "20 1 0 0", "20 one 0 0", "a.msh:11:", '"one"', "a coordinate"),
            ("a.msh", "$Elements\n3", "$Elements\n2", "a.msh:19:", "$EndElements"),
            ("a.msh", " 4 2 ", " 2 3 ", "no tetrahedra"),
            ("a.msh", "Comments", "PartitionedEntities", "a.msh:4:", "partitioned"),
            ("a.vtu", '"UnstructuredGrid"', '"PolyData"', "a.vtu:2:", "PolyData"),
            ("a.vtu", "5 10 10", "5 12 10", "cell 1", "hexahedron"),
            ("a.vtu", "2 4 8 3", "2 4 80 3", "cell 2 has point 80"),
            ("a.vtu", 'NumberOfPoints="9"', 'NumberOfPoints="8"', "27 numbers", "needs 24"),
            ("a.vtu", " 400 ", " nan ", '"Temperature" holds "nan"'),
            ("a.vtu", 'Components="9"', 'Components="3"', '"stress" has 3 components'),
            ("a.vtu", "</Piece>", "</Piece><Piece>", "piece 2"),
            ("a.vtu", "</VTKFile>", "", "cut off"),
        ):
            with self.subTest(name=name, new=new):
                self.assertIn(old, texts[name])
                for each, text in texts.items():
                    self.write(text.replace(old, new) if each == name else text, each)
                self.assert_unreadable(name, *parts)
        self.assert_unreadable("a.exo", ".vtu, .msh, .node or .ele")
        self.assert_unreadable(self.write(NODES, "alone.node"), "cannot read alone.ele")

    def test_damage_never_crashes(self):
        meshio.gmsh.write(
            self.folder / "b.msh", meshio.read(self.folder / self.write(MSH, "a.msh")), "2.2"
        )
        chance, refused = random.Random(1), 0
        samples = [self.folder / "a.msh", self.folder / "b.msh", *sorted(FIXTURES.glob("raw*"))]
        for path in samples * 20:
            data = bytearray(path.read_bytes())
            at = chance.randrange(len(data) // 2, len(data))
            data[at : chance.choice([at + 1, len(data)])] = [chance.randrange(256)]
            status = self.attempt(self.write(bytes(data), f"damaged{path.suffix}")).returncode
            self.assertIn(status, (0, 2))
            refused += status == 2
        self.assertGreater(refused, 10 * len(samples))


if __name__ == "__main__":
    main("gmsh", "tetgen")
