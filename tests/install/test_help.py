"""The manual page and the shells' completion offer what each command's --help does."""

import os
import pty
import re
import select
import subprocess
import unittest

from harness import SURFSIM, ToolCase
from outside import BUILD, run

MADE = BUILD / "packaging"
COMMANDS = re.findall(r"^  (\w+) ", run(SURFSIM, "--help"), re.MULTILINE)
HELP = {command: run(SURFSIM, command, "--help") for command in COMMANDS}
PATH = {"PATH": f"{SURFSIM.parent}:{os.environ['PATH']}"}

# Ctrl-E puts in every completion, and Ctrl-T tells the line.
BASH_START = f"""source {MADE}/surfsim
bind -x '"\\C-t": echo "<""<$READLINE_LINE>"">"; READLINE_LINE='
bind '"\\C-e": insert-completions'
"""
ZSH_START = f"""fpath=({MADE} $fpath); autoload -U compinit; compinit -u -D; bindkey -e
tell() {{ print -r "<""<$BUFFER>"">"; BUFFER= }}; zle -N tell; bindkey '^T' tell
zle -C all complete-word _generic; bindkey '^E' all
zstyle ':completion:all:*' completer _all_matches _complete
zstyle ':completion:all:*' insert true
"""


def flags_of(command):
    return set(re.findall(r"(?:^  |[ \[])(--[a-z-]+)", own_help(command), re.MULTILINE))


def own_help(command):
    """Without what it quotes of other commands."""
    return re.sub(r"'surfsim [^']*'", "", HELP[command])


class Manual(unittest.TestCase):
    def test_it_renders_cleanly_and_has_every_word_of_the_help(self):
        groff = ["groff", "-man", "-ww", "-Tutf8", "-P-cbou", MADE / "surfsim.1"]
        done = subprocess.run(groff, capture_output=True, encoding="utf-8", check=True)
        self.assertEqual(done.stderr, "")
        self.assertGreaterEqual(len(COMMANDS), 8)
        for command in COMMANDS:
            section = re.search(rf"^   {command}\n(.*?)^ {{0,3}}\S", done.stdout, re.M | re.S)[1]
            self.assertEqual(sorted(section.split()), sorted(HELP[command].split()[1:]), command)


class Completion(ToolCase):
    def check(self, offers):
        """`offers` gives the words that could end a line."""
        self.write("", "pit.yaml")
        self.write("", "pits/other")
        self.assertEqual(offers("surfsim ") - {"--help", "--version"}, set(COMMANDS))
        for command in COMMANDS:
            self.assertEqual(offers(f"surfsim {command} --"), flags_of(command) | {"--help"})
        self.assertEqual(offers("surfsim run pi"), {"pit.yaml", "pits"})
        self.assertEqual(offers("surfsim run pit.yaml --out pi"), {"pits"})
        self.assertEqual(offers("surfsim fit pit.yaml --to pit."), {"pit.yaml"})
        self.assertEqual(offers("surfsim reconstruct --shape "), {"closed", "scan", "auto"})
        self.assertEqual(offers("surfsim devices --case lava"), {"lava-single", "lava-double"})
        self.assertIn("cpu:0", offers("surfsim run --device cpu:"))
        self.assertIn("--device=gpu", offers("surfsim run --device=gp"))

    def check_in_terminal(self, shell, start):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        child = subprocess.Popen(
            shell,
            cwd=self.folder,
            env={**os.environ, **PATH, "TERM": "dumb", "HISTFILE": "", "INPUTRC": os.devnull},
            stdin=terminal,
            stdout=terminal,
            stderr=terminal,
            start_new_session=True,
        )
        os.close(terminal)
        self.addCleanup(child.wait)
        self.addCleanup(child.kill)

        def answer(keys):
            os.write(screen, keys.encode())
            seen = b""
            while not (told := re.search(rb"<<(.*)>>", seen)):
                self.assertTrue(select.select([screen], [], [], 60)[0], seen)
                seen += os.read(screen, 4096)
            return told[1].decode()

        def offers(line):
            kept = line[: line.rindex(" ")]
            return {word.rstrip("/=") for word in answer(line + "\5\24")[len(kept) :].split()}

        answer(f"source ./{self.write(start, '.start')}; echo '<''<>''>'\n")
        self.check(offers)

    def test_bash(self):
        self.check_in_terminal(["bash", "--norc", "-i"], BASH_START)

    def test_zsh(self):
        self.check_in_terminal(["zsh", "-f", "-i"], ZSH_START)

    def test_fish(self):
        def offers(line):
            script = f"source {MADE}/surfsim.fish; complete -C '{line}'"
            env = {**PATH, "HOME": str(self.folder / ".home")}
            listed = run("fish", "--no-config", "-c", script, cwd=self.folder, env=env)
            return {entry.split("\t")[0].rstrip("/") for entry in listed.splitlines()}

        self.check(offers)


if __name__ == "__main__":
    unittest.main()
