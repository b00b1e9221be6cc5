"""Reads the manual's pages into prose, blocks of code and shell commands.

A block whose first line is a comment that holds only a file's name is that file: a copy of one in
examples/, or else one that the reader saves. Capitals or a variable stand for the reader's own.
"""

import os
import re
import shlex
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["BUILD"]).resolve()
SURFSIM = Path(os.environ["SURFSIM"]).resolve()
COMPILER = [*shlex.split(os.environ.get("CC", "cc")), "-std=c11", f"-I{ROOT}/include"]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@dataclass
class Block:
    language: str
    text: str
    line: int

    @property
    def name(self):
        match = re.match(r"(?:#|//) (\S+\.\w+)\n", self.text)
        return match and match[1]


class Page:
    def __init__(self, path, text=None):
        self.path = path
        text = text or path.read_text(encoding="utf-8")
        self.prose = FENCE.sub("", text)
        self.blocks = [
            Block(match[1], match[2], text.count("\n", 0, match.start(2)) + 1)
            for match in FENCE.finditer(text)
        ]

    def code(self, language):
        return [block for block in self.blocks if block.language == language]

    def commands(self):
        """Each shell command as it is typed, and as words."""
        for block in self.code("sh"):
            for line in block.text.replace("\\\n", "").splitlines():
                if words := shlex.split(line, comments=True):
                    yield line, words

    def anchors(self):
        """As GitHub makes them from headings."""
        found = set()
        for heading in re.findall(r"^#+ (.*)$", self.prose, re.MULTILINE):
            anchor = stem = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
            repeats = 0
            while anchor in found:
                repeats += 1
                anchor = f"{stem}-{repeats}"
            found.add(anchor)
        return found

    @contextmanager
    def desk(self):
        """A reader's folder: the examples, and the files that this page says to save."""
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "examples").symlink_to(ROOT / "examples")
            for block in self.blocks:
                if block.name and "/" not in block.name:
                    (folder / block.name).write_text(block.text, encoding="utf-8")
            yield folder


def pages():
    return [Page(path) for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]]


def is_placeholder(word):
    return "$" in word or bool(re.search(r"(^|[=/])[A-Z]{3,}(\.\w+)?\W*$", word))


def failure(command, **options):
    """What the command printed, if it failed."""
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    return f"{done.stderr}(exit status {done.returncode})" if done.returncode else None
