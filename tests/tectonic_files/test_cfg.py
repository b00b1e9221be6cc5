"""DynEarthSol's .cfg files, through the command."""

import csv
import math
import unittest

from tectonic_case import DATA, TWO_LAYERS, YEAR, Frame, TectonicCase, main, meshio, np

REFERENCE = DATA / "dynearthsol"
PLATE = """\
[sim]
modelname = plate
max_steps = 0
output_step_interval = 100
is_outputting_averaged_fields = no

[mesh]
xlength = 12e3
ylength = 4e3
zlength = 10e3
resolution = 1e3  # a comment
tetgen_optlevel = 3

[control]
has_PT = no

[mat]
rheology_type = elasto-visco-plastic
num_materials = 2
rho0 = [ 2800, 3300, ]
alpha = [0]
"""


class Start(TectonicCase):
    def start(self, *overrides):
        return self.run_model(self.write(PLATE, "plate.cfg"), *overrides)

    def assert_zone(self, frame, inside, strain=0.1):
        self.assertTrue(0 < inside.sum() < len(inside))
        np.testing.assert_allclose(frame.plastic_strain, strain * inside, atol=1e-12)

    def test_defaults(self):
        run = self.start()
        self.assertEqual((run.summary["elements"], run.summary["remeshes"]), (12 * 4 * 10 * 5, 0))
        self.assertIn("own grid", run.summary["mesh"]["note"])
        self.assertEqual(run.summary["unused_keys"], ["sim.modelname", "mesh.tetgen_optlevel"])
        frame = run.final
        x, _, z = frame.centres.T
        np.testing.assert_allclose(frame.stress[:, 0], 2800 * 10 * z)
        self.assertEqual(set(frame.material), {0})
        self.assertEqual(set(frame.velocity[frame.points[:, 0] == 0, 0]), {-1e-9})
        self.assertEqual(set(frame.plastic_strain[abs(x - 6e3) < 1400]), {0.1})
        self.assertEqual(set(frame.plastic_strain[abs(x - 6e3) > 1600]), {0})
        cooled = math.sqrt(4 * 3 / (2800 * 1000) * 60e6 * YEAR)
        self.assertAlmostEqual(frame.temperature.max(), 273 + 1327 * math.erf(10e3 / cooled))

    def test_weak_zones(self):
        slab = ("azimuth=20", "inclination=-55", "halfwidth=1.3", "xcenter=0.4", "zcenter=0.3")
        limits = ("y_min=0.3", "depth_max=0.83", "standard_deviation=1300")
        keys = [f"ic.weakzone_{key}" for key in (*slab, *limits, "gaussian_amplitude=2100")]
        frame = self.start(*keys).final
        x, y, z = (frame.centres - (4800, 2000, -3000)).T
        across = x - y * math.tan(math.radians(20)) + z / math.tan(math.radians(-55))
        within = (y > -800) & (z > -5300)
        self.assert_zone(frame, within & (abs(across) < 1300))
        bend = 2100 * np.exp(-(y**2) / (2 * 1300**2))
        bent = self.start(*keys, "ic.weakzone_option=4").final
        self.assert_zone(bent, within & (abs(across - bend) < 1300))
        square = (x**2 + y**2 + z**2) / 1300**2
        blob = self.start(*keys, "ic.weakzone_option=3").final
        self.assert_zone(blob, square < 16, 0.1 * np.exp(-square / 2))

        lists = ("xcenter=[0.3, 0.7]", "azimuth=[10, 190]", "inclination=[60]", "x_min=[0, 0.7]")
        keys = [f"ic.weakzone_segments_{key}" for key in lists]
        pair = self.start(*keys, "ic.weakzone_option=5", "ic.weakzone_num_segments=2").final
        inside, dip = np.zeros(len(x), dtype=bool), math.radians(60)
        for centre, azimuth, least in (
            (3600, math.radians(10), 0),
            (8400, math.radians(190), 8400),
        ):
            normal = (-math.cos(azimuth), math.sin(azimuth), -1 / math.tan(dip))
            distance = (pair.centres - (centre, 2000, -5000)) @ normal * math.sin(dip)
            inside |= (abs(distance) < 1500) & (pair.centres[:, 0] > least)
        self.assert_zone(pair, inside)

    def test_wall_types(self):
        """The components that are held show after some steps of sagging, and the free ones move."""
        nan, value, lateral = math.nan, 1e-9, 2e-9
        wanted = {  # along x, y and z on a y face
            1: (nan, value, nan),
            2: (0, nan, 0),
            3: (0, value, 0),
            4: (value, nan, 0),
            5: (value, 0, 0),
            6: (lateral, value, nan),
            7: (0, value, nan),
            0: (nan, nan, nan),
        }
        speeds = [f"bc.vbc_val_y{k}{e}" for k in "01" for e in (f"={value}", f"_l={lateral}")]
        for types in ((0, 1), (2, 3), (4, 5), (6, 7)):
            keys = [f"bc.vbc_y{side}={kind}" for side, kind in enumerate(types)]
            frame = self.start(*keys, *speeds, "mesh.resolution=2e3", "sim.max_steps=20").final
            for bit, kind in zip((4, 8), types, strict=True):
                velocity = frame.velocity[frame.boundary == bit]
                held = np.where(np.ptp(velocity, axis=0) == 0, velocity[0], nan)
                np.testing.assert_array_equal(held, wanted[kind], f"type {kind}")

    def test_layers_and_a_continental_geotherm(self):
        keys = (
            "mattype_option=1",
            "mattype_layer_depths=[0.3]",
            "temperature_option=3",
            "num_radiogenic_heat_layer=2",
            "radiogenic_heat_boundry=[-1, 3e3, -1]",
            "radiogenic_heat_mat_in_layer=[0, 1]",
            "radiogenic_heat_dome_amplitude=1e4",
            "radiogenic_heat_dome_width=4e3",
            "radiogenic_heat_dome_center_x=0.25",
        )
        frame = self.start(*(f"ic.{key}" for key in keys), "mat.therm_cond=[2, 4]").final
        np.testing.assert_array_equal(frame.material, frame.centres[:, 2] < -3000)
        bottom = frame.points[:, 2] == -10e3
        x, y, _ = frame.points[bottom].T
        flux = 0.07 + 0.01 * np.exp(-((x - 3000) ** 2 + (y - 2000) ** 2) / 4e3**2)
        warming = flux * (0.87 * 3000 / 2 + 0.74 * 7000 / 4)
        np.testing.assert_allclose(frame.temperature[bottom], 273 + warming)

    def test_a_refined_box(self):
        keys = ("meshing_option=2", "refined_zonex=[0, 0.25]", "refined_zonez=[0, 0.3]")
        points = self.start(*(f"mesh.{key}" for key in keys), "mesh.resolution=500").final.points
        for edges in (np.diff(np.unique(points[:, 0])), np.diff(np.unique(-points[:, 2]))):
            self.assertAlmostEqual(edges[1], 500, delta=60)
            self.assertTrue(1000 < edges[-1] < 500 * 30 ** (1 / 3) * 1.2, edges)

    def test_regions_of_gmsh_count_from_one(self):
        script = TWO_LAYERS.replace(", 7)", ", 1)").replace(", 9)", ", 2)")
        self.gmsh(script + 'Mesh.ScalingFactor = 1000; Save "plate.msh";\n')
        run = self.start("mesh.mesh_filename=plate.msh", "mesh.meshing_option=91")
        np.testing.assert_array_equal(run.final.material, run.final.centres[:, 2] < -4000)
        self.assertIn("region 1 is material 0", run.stderr)
        self.assertEqual(run.summary["mesh"], {"source": "plate.msh", "fields": ["region"]})


class Running(TectonicCase):
    def test_frames_wait_for_the_end_of_a_check_interval_if_fields_are_averaged(self):
        keys = [
            "sim.max_steps=",
            "sim.output_step_interval=",
            "sim.max_time_in_yr=44.5",
            "sim.output_time_interval_in_yr=12.5",
            f"control.fixed_dt={YEAR}",
            "mesh.resolution=4e3",
            "mesh.quality_check_step_interval=10",
            "control.inertial_scaling=1e3",
        ]
        for averaged, steps in (("=", [0, 20, 30, 40, 50]), ("=no", [0, 13, 25, 38, 45])):
            setting = f"sim.is_outputting_averaged_fields{averaged}"
            run = self.run_model(self.write(PLATE, "plate.cfg"), *keys, setting)
            with (run.folder / "history.csv").open() as table:
                self.assertEqual([int(row["steps"]) for row in csv.DictReader(table)], steps)
            self.assertEqual(hasattr(run.final, "mean_stress"), averaged == "=")

    def test_sweep(self):
        arguments = ["--vary", "mat.rho0.1=2000,3000", "--set", "mesh.resolution=4e3"]
        done = self.surfsim("sweep", self.write(PLATE, "plate.cfg"), "--out", "out", *arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        with (self.folder / "out/results.csv").open() as table:
            pressures = [float(row["mean_pressure_pa"]) for row in csv.DictReader(table)]
        np.testing.assert_allclose(pressures, [2000 * 10 * 5000, 3000 * 10 * 5000])

    @unittest.skipUnless(REFERENCE.exists(), "SURFSIM_DATA names no folder with dynearthsol/")
    def test_reference_runs(self):
        """The file makes every field. The run then needs the reference's own first stress, whose
        last bit decides between creep and plasticity wherever the deviator is still 0."""
        for name, steps in (("fault_ep", 300), ("rift_evp", 500)):
            cfg = REFERENCE / name / f"{name}.cfg"
            start = Frame(cfg.with_name("step0000.vtu"))
            end = Frame(cfg.with_name(f"step{steps:04}_corrected.vtu"))
            mesh = meshio.Mesh(start.points, [("tetra", start.corners)])
            key = f"mesh.mesh_filename={self.folder}/start.vtu"
            mesh.write(self.folder / "start.vtu")
            ours = self.run_model(cfg, key, "sim.max_steps=0").final
            np.testing.assert_allclose(ours.stress, start.stress, rtol=1e-14)
            mesh.cell_data["stress"] = [start.stress]
            mesh.write(self.folder / "start.vtu")
            ours = self.run_model(cfg, key, f"sim.max_steps={steps}").final
            for mine, theirs in (
                (ours.points - start.points, end.points - start.points),
                (ours.stress, end.stress[:, [0, 1, 2, 3, 5, 4]]),
                (ours.plastic_strain, end.plastic_strain),
                (ours.temperature, end.temperature),
            ):
                self.assertLess(np.linalg.norm(mine - theirs) / np.linalg.norm(theirs), 1e-6, name)


class BadInput(TectonicCase):
    def test_keys(self):
        plate = self.write(PLATE, "plate.cfg")
        for setting, *parts in (
            ("control.has_magmatism=yes", 'unknown key "control.has_magmatism"'),
            ("mesh.resolutoin=5", 'did you mean "resolution"'),
            ("sim.Model_Name=a", 'did you mean "modelname"'),
            ("contrl.gravity=5", 'did you mean "control"'),
            ("steps=5", "section.key"),
            ("control.has_hydraulic_diffusion=yes", "pore pressure", "not supported"),
            ("control.has_PT=true", "control.has_PT"),
            ("bc.stress_bc_x1=1", "bc.stress_bc_x1"),
            ("bc.vbc_period_x0_ratio=[1, 2]", "changes in time"),
            ("bc.vbc_val_z1_loading_period=1e9", "loading_period"),
            ("mat.porosity=[0, 0.1]", "mat.porosity"),
            ("sim.is_restarting=yes", "--resume"),
            ("mat.rheology_type=elasto-plastic-rsf", "elasto-plastic-rsf", "maxwell"),
            ("mesh.meshing_option=91", "mesh.mesh_filename"),
            ("ic.temperature_option=2", "ic.temperature_option", "0 or 3"),
            ("control.damping_option=3", "control.damping_option"),
            ("control.surface_process_option=102", "control.surface_process_option"),
            ("bc.vbc_z0=4", "bc.vbc_z0", "0, 1, 2 or 3"),
            ("mat.rho0=[1, 2, 3]", "list of 3", "mat.num_materials asks for 2"),
            ("mat.shear_modulus=[0]", "shear_modulus", "above 0"),
            ("mat.pls0=[0.2]", "material 0: weakening"),
            ("mat.mattype_sed=2", "mattype_sed names material 2"),
            ("mesh.ylength=", "plate.cfg:7: the file needs mesh.ylength"),
            ("sim.max_steps=", "sim.max_steps or sim.max_time_in_yr"),
            ("ic.weakzone_inclination=180", "level"),
        ):
            self.assert_bad(plate, [setting], *parts)
        layered = ["ic.mattype_option=1", "ic.num_mattype_layers=3"]
        self.assert_bad(plate, layered, "needs ic.layer_mattypes, a list of 3")

    def test_lines(self):
        for old, new, *parts in (
            ("alpha = [0]", "alpha = [0,\n0]", "plate.cfg:21:", "must end with"),
            ("alpha = [0]", "rho0 = [1]", "plate.cfg:21:", "twice, first on line 20"),
            ("xlength = 12e3", "xlength 12e3", "plate.cfg:8:", "key = value"),
            ("xlength = 12e3", "xlength = 12,5", "plate.cfg:8:", "decimal point"),
            ("[sim]\n", "", "plate.cfg:1:", "before any [section]"),
        ):
            self.assert_bad(self.write(PLATE.replace(old, new), "plate.cfg"), [], *parts)


if __name__ == "__main__":
    main("gmsh")
