"""Every tectonic example runs, on a coarse mesh, and makes what its comment says."""

from harness import EXAMPLES, read_picture
from tectonic_case import TectonicCase, main, np

FOLDER = EXAMPLES / "tectonics"


class Examples(TectonicCase):
    def test_every_recipe_has_a_test(self):
        untested = [p.name for p in FOLDER.glob("*.yaml") if not hasattr(self, f"test_{p.stem}")]
        self.assertEqual(untested, [])

    def test_conjugate_faults(self):
        # At 2500 the plate is about to tear at the walls, and round-off decides what breaks.
        keys = ("box.size.2=0.7 km", "solver.inertial_scaling=3500")
        run = self.run_model(FOLDER / "conjugate_faults.yaml", *keys)
        frame = run.final
        x, _, z = frame.centres.T
        graben = frame.points[(frame.boundary & 32 > 0) & (abs(frame.points[:, 0] - 24e3) < 3e3)]
        self.assertLess(graben[:, 2].max(), run.summary["highest_top_m"] - 300)
        for side in (-1, 1):
            fault = (side * (x - 24e3) > 0) & (z > -7e3) & (frame.plastic_strain > 0.1)
            slope = np.polyfit(z[fault], side * x[fault], 1, w=frame.plastic_strain[fault])[0]
            self.assertTrue(44 < np.degrees(np.arctan(1 / slope)) < 60, slope)

        # In the picture's cut, a row through the upper plate crosses the two faults alone.
        rows = np.array([list(row) for row in read_picture(run.folder / "picture.png")])
        pixels = rows.reshape(len(rows), -1, 3)
        frame_lines = np.flatnonzero((pixels[:, 100:1100] == (92, 100, 112)).all(axis=(1, 2)))
        row = pixels[(3 * frame_lines[0] + frame_lines[1]) // 4, 90:1150]
        starts = np.flatnonzero(np.diff((row[:, 2] < 150).astype(int)) > 0)
        self.assertEqual(len(starts), 2)

    def test_rift(self):
        keys = ("box.size.2=2.5 km", "solver.inertial_scaling=1000", "end=0.2 Myr")
        run = self.run_model(FOLDER / "rift.yaml", *keys)
        frame = run.final
        x, _, z = frame.centres.T
        broken = frame.plastic_strain > 0.1
        self.assertTrue(z[broken].min() > -20e3 and z[broken].max() > -2e3, "the upper crust")
        self.assertLess(abs(x[broken] - 60e3).max(), 25e3)
        self.assertLess(run.summary["lowest_top_m"], -1000, "below the sea")
        heights = frame.points[frame.boundary & 32 > 0]
        self.assertAlmostEqual(heights[heights[:, 2].argmin(), 0], 60e3, delta=12e3)
        mantle = [frame.material[(abs(x - at) < 10e3) & (z > -32e3)].mean() for at in (60e3, 20e3)]
        self.assertGreater(mantle[0], mantle[1], "the Moho rises under the basin")

    def test_wedge(self):
        keys = (
            "box.size=[12 km, 375 m, 3 km]",
            "end=50 kyr",
            "frames={every: 1 Myr, after_remesh: true}",
        )
        run = self.run_model(FOLDER / "wedge.yaml", *keys)
        frame = run.final
        top = frame.points[frame.boundary & 32 > 0]
        self.assertGreater(top[top[:, 0] < 1e3, 2].min(), 200)
        self.assertLess(top[top[:, 0] > 7e3, 2].max(), 30)
        self.assertLess(run.summary["plate_force_n"]["x0"], 0, "compression")
        x, _, z = frame.centres.T
        thrust = (z > -2e3) & (frame.plastic_strain > 0.1)
        self.assertGreater(np.corrcoef(x[thrust], z[thrust])[0, 1], 0.7, "it rises forwards")
        self.assertGreater(run.summary["remeshes"], 2)
        self.assertEqual(len(list((run.folder / "frames").iterdir())), 2 + run.summary["remeshes"])


if __name__ == "__main__":
    main()
