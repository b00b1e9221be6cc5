"""Kills the command at seeded random moments, and resumes it. KILLS says how often."""

import os
import random
import re
import signal
import unittest

from harness import ToolCase
from stopping import last_step, results_of, resumed_step, run, summary_of

KILLS = int(os.environ.get("KILLS", "2"))
# Longer than the fixtures, so that most moments fall within the simulation.
SETTINGS = {
    "wet": ["wafer.resolution=0.25", "steps.2.time=6min", "steps.2.snapshots=4min"],
    "bosch": ["wafer.resolution=0.1", "steps.2.cycles=12", "steps.2.snapshots=7"],
    "lava": ["vents.1.rate.duration=200d", "end=210d", "snapshots=150d", "passes.1.every=30d"],
    "tectonics": ["steps=8000", "frames.every=3000"],
}


class Kills(ToolCase):
    def stop_and_finish(self, name, out, options, stops, longest_s):
        """Sends the signals that are left, until the run ends. Gives the steps that it went on
        from. A signal is used up only if the next run goes on from further than before."""
        steps, status, stop = [0], None, None
        places = []
        while status != 0:
            # A run that has only its results to write would be killed at that for ever.
            is_at_end = len(places) > 1 and places[-1] == places[-2]
            sent, stop = stop, stops.pop(0) if stops and not is_at_end else None
            after_s = self.random.uniform(0, longest_s)
            status, messages = run(name, out, *options, stop=stop, after_s=after_s)
            places += re.findall("resuming at .*", messages)[:1]
            if resumed_step(messages) > steps[-1]:
                steps.append(resumed_step(messages))
            elif sent:
                stops.append(sent)
            if status == 0 and stop:
                stops.append(stop)
            if stop == signal.SIGKILL:
                self.assertIn(status, (0, -signal.SIGKILL), messages)
            elif status != 0:
                self.assertEqual(status, 1, messages)
                self.assertRegex(messages, "holds the run at .* --resume")
        return steps[1:]

    def check(self, name, gentle_stop):
        self.random = random.Random(name)
        settings = [f"--set={setting}" for setting in SETTINGS[name]]
        status, messages = run(name, self.folder / "whole", *settings)
        self.assertEqual(status, 0, messages)
        whole, summary = results_of(self.folder / "whole"), summary_of(self.folder / "whole")
        simulate_s = summary["seconds"]["simulate"]
        stops = [signal.SIGKILL] * KILLS + [gentle_stop]
        stops += [signal.SIGINT, signal.SIGTERM] * (KILLS // 5)
        longest_s = simulate_s / 8
        options = [*settings, "--resume", f"--checkpoint-every={longest_s / 8:.6f}s"]
        steps = []
        for attempt in range(10 + KILLS):
            out = self.folder / f"stopped-{attempt}"
            steps += self.stop_and_finish(name, out, options, stops, longest_s)
            stopped = results_of(out)
            self.assertEqual([n for n in {*whole, *stopped} if whole.get(n) != stopped.get(n)], [])
            if not stops:
                break
        print(f"{name} has {last_step(summary)} time steps, and went on from {steps}")
        self.assertEqual(stops, [])
        self.assertGreaterEqual(sum(step < last_step(summary) for step in steps), KILLS)
        return summary

    def test_wet(self):
        self.check("wet", signal.SIGINT)

    def test_bosch(self):
        self.check("bosch", signal.SIGTERM)

    def test_lava(self):
        self.check("lava", signal.SIGTERM)

    def test_tectonics_across_remeshes(self):
        self.assertGreater(self.check("tectonics", signal.SIGINT)["remeshes"], 2)


if __name__ == "__main__":
    unittest.main()
