"""The manual's code compiles or loads, and all that it names exists. Nothing is simulated."""

import json
import os
import re
import unittest
from functools import cache
from pathlib import Path

from command_help import read_commands
from manual import BUILD, COMPILER, ROOT, SURFSIM, Page, failure, is_placeholder, pages

SOURCE_FOLDERS = (
    "bench",
    "cl",
    "docs",
    "examples",
    "include",
    "lib",
    "packaging",
    "tests",
    "tools",
)
# Parts of a recipe are tried within this one.
WAFER = """\
model: wafer
wafer: {window: [0, 0, 200, 200], resolution: 1}
steps:
- deposit: {material: oxide, thickness: 1}
"""


@cache
def flags():
    commands = read_commands(str(SURFSIM))
    return {c.name: {"--help", *(option.name for option in c.options)} for c in commands}


@cache
def public_names():
    files = [*ROOT.glob("include/surfsim/*.h"), *ROOT.glob("packaging/*.in")]
    return set(re.findall(r"\w+", " ".join(path.read_text(encoding="utf-8") for path in files)))


@cache
def introspect(what):
    return json.loads((BUILD / f"meson-info/intro-{what}.json").read_bytes())


@cache
def built_paths():
    files = [Path(name) for target in introspect("targets") for name in target["filename"]]
    return {*files, *(folder for path in files for folder in path.parents)}


def quoted(page):
    return re.findall(r"`([^`]+)`", page.prose)


def broken_links(page):
    for target in re.findall(r"\]\(([^):\s]+)\)", page.prose):
        name, _, anchor = target.partition("#")
        path = page.path.parent / name
        if not path.exists():
            yield f"there is no {name}"
        elif anchor and anchor not in (Page(path) if name else page).anchors():
            yield f"there is no heading for {target}"


def missing_paths(page):
    words = [word for text in quoted(page) for word in text.split()]
    for word in words + [word for _, command in page.commands() for word in command]:
        folder, slash, rest = word.partition("/")
        if not slash or not rest or is_placeholder(rest):
            continue
        if folder in SOURCE_FOLDERS and not word.endswith("-linux-gnu"):
            if not any(ROOT.glob(word.rstrip("/"))):
                yield f"there is no {word}"
        elif folder == "build" and not rest.startswith(("venv", "meson-")):
            is_off = rest.startswith("bench/") and BUILD / "bench" not in built_paths()
            if not is_off and BUILD / rest not in built_paths():
                yield f"nothing builds {word}"


def unknown_names(page):
    for text in quoted(page):
        for name in re.findall(r"(?<![\w/])(?:surfsim_|SURFSIM_ERR_)\w*[^\W_]\b(?![/*])", text):
            if name.replace("_X", "_lava") not in public_names():
                yield f"no header declares {name}"
        for header in re.findall(r"<(surfsim/\w+\.h)>", text):
            if not (ROOT / "include" / header).exists():
                yield f"there is no header {header}"


def wrong_commands(page):
    """Those of surfsim, in prose too. In a block, each input must be there when it is needed."""
    for text in quoted(page):
        if text.startswith("surfsim "):
            yield from wrong_flags(text.split()[1:])
    at_hand = {block.name for block in page.blocks}
    for line, words in page.commands():
        start = next((i for i, word in enumerate(words) if is_tool(words, i)), None)
        if start is None:
            at_hand.update(re.findall(r"[\w.-]+", line))
            continue
        yield from wrong_flags(words[start + 1 :])
        for before, word in zip(words[start:], words[start + 1 :], strict=False):
            name = word.rpartition("=")[2]
            if before in ("--out", "--map", ">"):
                at_hand.add(word)
            is_file = re.search(r"\.[a-z]{3,4}$", name) and not is_placeholder(name)
            if is_file and name.split("/")[0] not in at_hand and not (ROOT / name).exists():
                yield f"the reader has no {name} for: {line}"


def is_tool(words, index):
    is_program = words[0] == "mpirun" or all("=" in word for word in words[:index])
    return is_program and Path(words[index]).name == "surfsim"


def wrong_flags(arguments):
    if not arguments or arguments[0].startswith("--") or is_placeholder(arguments[0]):
        return
    if arguments[0] not in flags():
        yield f"surfsim has no command {arguments[0]}"
        return
    for word in arguments[1:]:
        if word.startswith("--") and word.partition("=")[0] not in flags()[arguments[0]]:
            yield f"surfsim {arguments[0]} has no flag {word}"


def c_errors(page):
    for block in page.code("c"):
        if "<surfsim/" in block.text:  # The others are kernels and parts of the library.
            command = [*COMPILER, "-Wall", "-Wextra", "-Werror", "-fsyntax-only", "-xc", "-"]
            yield failure(command, input=f'#line {block.line} "{page.path}"\n{block.text}')


def recipe_errors(page):
    with page.desk() as folder:
        for block in page.code("yaml"):
            path = folder / f"line-{block.line}.yaml"
            if block.name:
                path = folder / block.name
            elif block.text.startswith("- "):
                path.write_text(WAFER + block.text, encoding="utf-8")
            else:
                frame = "" if "model:" in block.text else WAFER
                path.write_text(frame + block.text, encoding="utf-8")
            yield failure([os.environ["LOAD_RECIPE"], path])


def pass_errors(page):
    with page.desk() as folder:
        for block in page.code("pass"):
            path = folder / f"line-{block.line}.pass"
            path.write_text(block.text, encoding="utf-8")
            yield failure([SURFSIM, "pass", path, "--source"])


def stale_copies(page):
    def without_comments(text):
        return re.sub("#.*", "", text).split()

    for block in page.blocks:
        if block.name and "/" in block.name:
            original = (ROOT / block.name).read_text(encoding="utf-8")
            if without_comments(block.text) != without_comments(original):
                yield f"line {block.line} differs from {block.name}"


# Each check, with pages that it must find fault with.
CHECKS = {
    broken_links: ["[a](nowhere.md)", "[a](lava.md#nowhere)", "[a](#nowhere)"],
    missing_paths: ["`lib/nowhere.c`", "`build/nothing`", "```sh\ntools/nothing\n```"],
    unknown_names: ["`surfsim_wafer_melt`", "`<surfsim/melt.h>`"],
    wrong_commands: [
        "`surfsim melt`",
        "```sh\nsurfsim run examples/via.yaml --fast\n```",
        "```sh\nsurfsim run unsaved.yaml --out results\n```",
    ],
    c_errors: ["```c\n#include <surfsim/io.h>\nsurfsim_crucible *pot;\n```"],
    recipe_errors: [
        "```yaml\nmodel: lava\nterrain: nowhere.tif\n```",
        "```yaml\n- bosch: {cycle: 3}\n```",
        "```yaml\noutput: {slt: true}\n```",
    ],
    pass_errors: ["```pass\npass p(out int n) { spawn (1) { n = nothing; } }\n```"],
    stale_copies: ["```yaml\n# examples/via.yaml\nmodel: wafer\n```"],
}


def faults(check, page):
    return [fault for fault in check(page) if fault]


class Manual(unittest.TestCase):
    def test_every_page(self):
        found = [
            f"{page.path.name}: {fault}"
            for page in pages()
            for check in CHECKS
            for fault in faults(check, page)
        ]
        if found:
            self.fail("\n" + "\n".join(found))

    def test_planted_faults_are_found(self):
        for check, texts in CHECKS.items():
            for text in texts:
                self.assertEqual(len(faults(check, Page(ROOT / "docs/new.md", text))), 1, text)

    def test_every_page_and_picture_is_linked(self):
        readme, *others = pages()
        for page in others:
            self.assertIn(f"(docs/{page.path.name})", readme.prose)
        prose = "".join(page.prose for page in [readme, *others])
        for picture in ROOT.glob("docs/*.png"):
            self.assertTrue(f"{picture.name})" in prose, f"nothing shows {picture.name}")

    def test_the_pages_that_the_code_names_exist(self):
        for folder in SOURCE_FOLDERS:
            for path in (ROOT / folder).rglob("*"):
                if path.suffix in (".c", ".h", ".cl", ".py", ".in", ".yaml"):
                    for name in re.findall(rb"\bdocs/[\w-]+\.md", path.read_bytes()):
                        if path.parent.name != "docs":
                            self.assertTrue((ROOT / name.decode()).exists(), f"{path}: {name}")

    def test_the_tests_that_validation_names_exist(self):
        tests = {test["name"] for test in introspect("tests")}
        subjects = {name.split("-")[0] for name in tests if "-" in name}
        for name in quoted(Page(ROOT / "docs/validation.md")):
            if re.fullmatch(r"[a-z]+-[a-z_]+", name) and name.split("-")[0] in subjects:
                self.assertIn(name, tests)


if __name__ == "__main__":
    unittest.main()
