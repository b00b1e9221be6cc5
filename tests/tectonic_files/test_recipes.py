"""`model: tectonics`, its results, and runs that stop early."""

import csv
import math
import signal
import subprocess
from xml.etree import ElementTree

from harness import SURFSIM
from tectonic_case import TWO_LAYERS, YEAR, Frame, TectonicCase, main, np

PLATE = """\
model: tectonics
box: {size: [12 km, 4 km, 10 km], resolution: 2 km}
rheology: elasto-visco-plastic
rocks:
  crust: {density: 2800, cohesion: [40 MPa, 4 MPa], friction: 30}
  mantle: {density: 3300, bulk_modulus: 120 GPa}
layers:
  - {rock: crust, base: 4 km}
  - {rock: mantle}
geotherm: {age: 2 Myr, mantle_temperature: 1300 C}
weak_zones:
  - slab: {thickness: 3 km, strike: 10, dip: 60}
walls:
  x0: {x: -1 cm/yr}
  x1: {x: 1 cm/yr}
solver: {inertial_scaling: 1000}
steps: 100
"""


def series(folder):
    entries = ElementTree.parse(folder / "frames.pvd").iter("DataSet")
    return [(float(entry.get("timestep")), folder / entry.get("file")) for entry in entries]


def contents(folder):
    files = (path for path in folder.rglob("*.*") if path.suffix not in (".json", ".bin"))
    return {path.relative_to(folder): path.read_bytes() for path in files}


class Case(TectonicCase):
    def setUp(self):
        super().setUp()
        self.plate = self.write(PLATE, "plate.yaml")


class Results(Case):
    def test_files(self):
        run = self.run_model(self.plate, "frames.every=40")
        final, frames = run.final, series(run.folder)
        with (run.folder / "history.csv").open() as table:
            rows = list(csv.DictReader(table))
        self.assertEqual([row["steps"] for row in rows], ["0", "40", "80", "100"])
        years = [float(row["time_yr"]) for row in rows]
        np.testing.assert_allclose([time / YEAR for time, _ in frames], years)
        self.assertEqual(frames[-1][0], run.summary["time_s"])
        self.assertEqual(float(rows[-1]["time_s"]), run.summary["time_s"])
        self.assertAlmostEqual(final.points[:, 0].max(), 12e3 + 0.01 * years[-1], places=5)
        self.assertIn(b"vtkZLibDataCompressor", frames[-1][1].read_bytes())
        last = Frame(frames[-1][1])
        np.testing.assert_array_equal(last.points, final.points)
        np.testing.assert_array_equal(last.stress, final.stress.astype(np.float32))
        mean = np.average(final.stress, axis=0, weights=final.volumes)
        np.testing.assert_allclose(mean, list(run.summary["mean_stress_pa"].values()), atol=10)
        for name in run.summary["files"]:
            self.assertTrue((run.folder / name).exists(), name)

        self.execute("gdal_translate", "-of", "XYZ", run.folder / "topography.tif", "top.xyz")
        grid = np.loadtxt(self.folder / "top.xyz")
        self.assertEqual(len(grid), 12 * 4)
        top = final.points[final.boundary & 32 > 0]
        triangles = [c[final.boundary[c] & 32 > 0] for c in final.corners]
        planes = np.array([final.points[t] for t in triangles if len(t) == 3])
        self.assertGreater(np.ptp(top[:, 2]), 0.1)
        for x, y, z in grid:
            flat = np.concatenate([planes[..., :2], np.ones((len(planes), 3, 1))], axis=2)
            weights = np.array([x, y, 1]) @ np.linalg.inv(flat)
            best = weights.min(axis=1).argmax()
            self.assertAlmostEqual(z, weights[best] @ planes[best, :, 2], places=5)

    def test_a_large_start(self):
        """Its arrays fill several compressed blocks."""
        keys = ("steps=0", "box.resolution=400", "weak_zones.1.within={depth: [1 km, 7 km]}")
        frame = self.run_model(self.plate, *keys).final
        self.assertEqual(len(frame.corners), 30 * 10 * 25 * 5)
        np.testing.assert_allclose(frame.stress[:, 2], 2800 * 9.81 * frame.centres[:, 2])
        np.testing.assert_array_equal(frame.material, frame.centres[:, 2] < -4000)
        strike, dip = math.radians(10), math.radians(60)
        along = (math.sin(strike), math.cos(strike), 0)
        down = (math.cos(strike) * math.cos(dip), -math.sin(strike) * math.cos(dip), -math.sin(dip))
        distance = (frame.centres - (6000, 2000, -5000)) @ np.cross(along, down)
        inside = (abs(distance) < 1500) & (abs(frame.centres[:, 2] + 4000) < 3000)
        edge = abs(abs(frame.centres[:, 2] + 4000) - 3000) < 1
        np.testing.assert_array_equal(frame.plastic_strain[~edge], 0.1 * inside[~edge])

    def test_shear_stress_is_in_the_order_of_vtk(self):
        for wall, moving, component in (("y1", "x", 3), ("top", "y", 4), ("top", "x", 5)):
            walls = f"walls={{{wall}: {{{moving}: 1 cm/yr}}, x0: free, x1: free, y0: free}}"
            free = [] if wall == "y1" else ["walls.y1=free"]
            run = self.run_model(self.plate, walls, *free, "gravity=0", "steps=1")
            shear = abs(np.average(run.final.stress, axis=0, weights=run.final.volumes)[3:])
            self.assertEqual(3 + shear.argmax(), component)

    def test_a_result_is_a_mesh_with_fields(self):
        first = self.run_model(self.plate, out="first")
        again = self.run_model(self.plate, "mesh=first/final.vtu", "layers=", "steps=0")
        self.assertIn("replaces the weak zones", again.stderr)
        for name in ("points", "corners", "velocity", "temperature", "plastic_strain", "material"):
            np.testing.assert_array_equal(getattr(again.final, name), getattr(first.final, name))
        np.testing.assert_allclose(again.final.stress, first.final.stress, atol=1e-3)
        chosen = "mesh={file: first/final.vtu, fields: [temperature]}"
        fresh = self.run_model(self.plate, chosen, "steps=0")
        self.assertEqual(fresh.summary["mesh"]["fields"], ["temperature"])
        self.assertEqual(set(fresh.final.plastic_strain), {0, 0.1})
        done = self.surfsim("run", self.plate, "--out=first", "--set=mesh=first/final.vtu")
        self.assertIn("would replace the mesh", done.stderr)
        self.assertTrue((first.folder / "final.vtu").exists())

    def test_regions(self):
        self.gmsh(TWO_LAYERS + 'Save "plate.msh";\n')
        mesh = ["mesh={file: plate.msh, unit: km}", "layers=", "steps=0"]
        frame = self.run_model(self.plate, *mesh).final
        np.testing.assert_array_equal(frame.material, frame.centres[:, 2] < -4000)
        frame = self.run_model(self.plate, *mesh, "mesh.regions={mantle: crust, crust: [9]}").final
        np.testing.assert_array_equal(frame.material, frame.centres[:, 2] > -4000)
        regions = "7 (crust), 9 (mantle)"
        self.assert_bad(self.plate, [*mesh, "mesh.regions.crust=8"], 'no region "8"', regions)
        self.assert_bad(self.plate, [*mesh, "rocks={a: {}, b: {}}"], regions, "mesh.regions")
        self.assert_bad(self.plate, [*mesh, "mesh.offset=[0, 0, 10 km]"], "near z = 0")

    def test_sweep(self):
        arguments = ["--vary", "walls.x1.x=1 cm/yr,3 cm/yr", "--set", "end=1 kyr"]
        done = self.surfsim("sweep", self.plate, "--out", "out", *arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        with (self.folder / "out/results.csv").open() as table:
            rows = list(csv.DictReader(table))
        alone = self.run_model(self.plate, "walls.x1.x=3 cm/yr", "end=1 kyr").summary
        forces = [float(row["plate_force_n.x1"]) for row in rows]
        self.assertEqual(forces[1], alone["plate_force_n"]["x1"])
        self.assertNotEqual(forces[0], forces[1])


class Stopping(Case):
    def test_a_diverging_run_keeps_its_last_good_frame(self):
        self.run_model(self.plate, out="out")
        done = self.surfsim("run", self.plate, "--out=out", "--set=solver.time_step=1 kyr")
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertRegex(done.stderr, r"step \d+.*element \d+|element \d+.*step \d+")
        out = self.folder / "out"
        frames = [path for _, path in series(out)]
        self.assertEqual(frames, sorted((out / "frames").iterdir()))
        self.assertIn(f"out/frames/{frames[-1].name}", done.stderr)
        last = Frame(frames[-1])
        self.assertTrue(len(frames) > 1 and np.isfinite(last.stress).all())
        self.assertEqual({p.name for p in out.iterdir()}, {"frames", "frames.pvd", "history.csv"})

    def test_an_interrupted_run_resumes_with_the_same_bits(self):
        settings = ["steps=2000000000", "frames.every=500", "walls.x0.x=0", "walls.x1.x=1e-13 m/s"]
        settings += ["solver={speed: 1 cm/yr, inertial_scaling: 1000}"]
        command = [SURFSIM, "run", self.plate, "--out=out", *(f"--set={s}" for s in settings)]
        with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.PIPE, text=True) as child:
            next(line for line in child.stderr if "frame 2," in line)
            child.send_signal(signal.SIGTERM)
            self.assertIn("--resume", child.communicate()[1])
        self.assertIn("unfinished", self.surfsim(*command[1:]).stderr)
        changed = self.surfsim(*command[1:], "--resume", "--set=gravity=9")
        self.assertEqual(changed.returncode, 2)
        self.assertIn("gravity was", changed.stderr)

        settings[0] = f"steps={500 * len(series(self.folder / 'out'))}"
        resumed = self.run_model(self.plate, *settings, out="out", options=["--resume"])
        self.assertNotIn("frame 1,", resumed.stderr)
        whole = self.run_model(self.plate, *settings)
        self.assertTrue(contents(resumed.folder) == contents(whole.folder))

        checkpoint = resumed.folder / "checkpoint.bin"
        checkpoint.write_bytes(checkpoint.read_bytes()[:-100])
        damaged = self.surfsim(*command[1:], "--resume")
        self.assertEqual(damaged.returncode, 2)
        self.assertIn("checkpoint.bin", damaged.stderr)


class BadInput(Case):
    def test_keys(self):
        for setting, *parts in (
            ("rocks.crust.cohesoin=1", 'did you mean "cohesion"'),
            ("rocks.crust.cohesion=4 bar", "MPa"),
            ("rocks.crust.friction=[30, 95]", "crust: a friction angle"),
            ("walls.x0.x=-1", "5 mm/yr"),
            ("walls.x0=floating", "free, sliding or fixed, or velocities"),
            ("end=5", "kyr"),
            ("steps=", "one of the keys end, steps"),
            ("layers.2.rock=mantel", 'did you mean "mantle"'),
            ("layers.1.base=", 'needs the key "base"'),
            ("layers.2.base=5 km", "the last layer"),
            ("geotherm.dome={flux: 0.01, width: 1 km}", "surface_flux"),
            ("weak_zones.1.centre=[0, 0, 5 km]", "above the ground"),
            ("weak_zones.1={ellipsoid: {thickness: 1}}", '"thickness"', "semi_axes"),
            ("box.fine.x=[0, 13 km]", "in the box"),
            ("viscosity=[1e24, 1e19]", "least first"),
            ("mesh=none.vtu", "cannot read none.vtu"),
            ("box.resolution=1 cm", "plate.yaml"),
        ):
            self.assert_bad(self.plate, [setting], *parts)


if __name__ == "__main__":
    main("gmsh", "gdal_translate")
