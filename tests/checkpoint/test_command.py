"""The files of the first release still open, and --resume guards the work in a folder."""

import json
import shutil
import signal
import time
import unittest

from harness import ToolCase
from make_fixtures import SHORTENED, figure
from stopping import FIXTURES, SIMULATORS, resumed_step, run, start, summary_of, wait_for

ENDLESS = ["--set=passes=", "--set=steps=2000000000", "--set=walls.x1.x=1e-13 m/s"]
ENDLESS += ["--set=solver.speed=1 cm/yr", "--set=frames.every=1000000"]


class Case(ToolCase):
    def plant(self, name, file="checkpoint.bin"):
        out = self.folder / name
        out.mkdir(exist_ok=True)
        shutil.copy(FIXTURES / f"{name}.bin", out / file)
        return out


class FirstFormat(Case):
    def go_on(self, name, file):
        out, known = self.plant(name, file), json.loads((FIXTURES / f"{name}.json").read_bytes())
        status, messages = run(name, out, "--resume", *SHORTENED.get(name, []))
        self.assertEqual(status, 0, messages)
        for path, value in known["figures"].items():
            # Devices may round differently.
            self.assertAlmostEqual(figure(summary_of(out), path), value, delta=1e-5 * abs(value))
        return known["resumes_at"], messages

    def test_each_simulator_goes_on_to_its_figures(self):
        """The wet etch takes its etchant from a calibration file of that release."""
        for name in SIMULATORS:
            with self.subTest(name):
                step, messages = self.go_on(name, "checkpoint.bin")
                self.assertEqual(resumed_step(messages), step)

    def test_a_journal_goes_on_to_its_figures(self):
        count, _ = self.go_on("hazard", "journal.bin")
        self.assertEqual(summary_of(self.folder / "hazard")["jobs"]["resumed"], count)


class Guards(Case):
    def assert_kept(self, recipe, options, *parts):
        saved = self.folder / "lava/checkpoint.bin"
        before = saved.read_bytes()
        done = self.surfsim("run", recipe, "--out=lava", "--allow-passes", *options)
        self.assertEqual(done.returncode, 2, done.stderr)
        for part in (*parts, "remove lava/checkpoint.bin"):
            self.assertIn(part, done.stderr)
        self.assertEqual(list(saved.parent.iterdir()), [saved])
        self.assertEqual(saved.read_bytes(), before)

    def test_other_inputs_are_refused_by_name(self):
        self.plant("lava")
        recipe = shutil.copytree(FIXTURES, self.folder / "copy") / "lava.yaml"
        self.assert_kept(recipe, [], "unfinished", "--resume")
        self.assert_kept(FIXTURES / "bosch.yaml", ["--resume"], "of a lava recipe")
        for setting, part in (
            ("vents.1.rate.constant=2", 'vents.1.rate.constant was "0.4" and is now "2"'),
            ("snapshots=", 'snapshots was "5 h" and is now missing'),
            ("rule=isotropic", 'rule was not given and is now "isotropic"'),
        ):
            self.assert_kept(recipe, ["--resume", f"--set={setting}"], part)
        terrain = self.folder / "copy/valley.asc"
        terrain.write_text(terrain.read_text().replace("109.0", "109.5"))
        self.assert_kept(recipe, ["--resume"], "the file valley.asc (terrain) has changed")

    def test_a_damaged_file_is_refused_and_left(self):
        saved = self.plant("lava") / "checkpoint.bin"
        whole = saved.read_bytes()
        for bad in b"", whole[:-1], whole[:900] + bytes([whole[900] ^ 1]) + whole[901:]:
            saved.write_bytes(bad)
            for options in [], ["--resume"]:
                self.assert_kept(FIXTURES / "lava.yaml", options, "cut off or damaged")

    def test_a_finished_run_is_not_done_again_unless_that_is_asked_for(self):
        out = self.plant("lava")
        moved = shutil.copy(FIXTURES / "valley.asc", self.folder / "moved.asc")
        for name in "checkpoint.bin.12-0.part", "mine.part":
            (out / name).touch()
        self.assertEqual(run("lava", out, "--resume", f"--set=terrain={moved}")[0], 0)
        self.assertEqual([path.name for path in out.glob("*.part")], ["mine.part"])
        first = summary_of(out)
        self.assertEqual(resumed_step(run("lava", out, "--resume")[1]), first["steps"])
        self.assertEqual(summary_of(out)["resumes"], first["resumes"] + 1)
        self.assertEqual(run("lava", out, "--set=passes=")[0], 0)
        self.assertFalse((out / "checkpoint.bin").exists())

    def test_a_second_run_is_kept_out_and_repeated_signals_still_save(self):
        out = self.folder / "out"
        with start("tectonics", out, *ENDLESS) as first:
            try:
                wait_for(first, "surfsim: frame")
                status, messages = run("lava", out, "--set=passes=")
            finally:
                first.stderr.close()  # as when Ctrl-C ends a `tee` too
                for stop in signal.SIGINT, signal.SIGTERM, signal.SIGTERM:
                    first.send_signal(stop)
        self.assertEqual((status, first.returncode), (2, 1))
        self.assertIn("another run is working in", messages)
        self.assertTrue((out / "checkpoint.bin").exists())

    def test_a_signal_while_kernels_are_compiled_saves_too(self):
        with start("wet", self.folder / "out", "--set=steps.2.passes=") as process:
            wait_for(process, "step 1 of")
            time.sleep(0.02)
            process.send_signal(signal.SIGTERM)
            self.assertIn("holds the run at", process.stderr.read())

    def test_the_interval_needs_a_unit_and_zero_saves_nothing(self):
        for text in "10", "-1s", "nan s", "5 weeks":
            arguments = ["run", FIXTURES / "lava.yaml", "--out=out", f"--checkpoint-every={text}"]
            self.assert_refused(arguments, ["10min", f'"{text}"'])
        out = self.folder / "out"
        with start("tectonics", out, *ENDLESS, "--checkpoint-every=0") as process:
            wait_for(process, "surfsim: frame")
            process.send_signal(signal.SIGTERM)
            self.assertEqual(process.stderr.read(), "surfsim: cancelled\n")
        self.assertFalse((out / "checkpoint.bin").exists())


if __name__ == "__main__":
    unittest.main()
