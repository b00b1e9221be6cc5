"""Turn one OpenCL program, with its includes, into C source that defines an ss_program."""

import argparse
import re
from pathlib import Path

INCLUDE = re.compile(r'#include "(.+)"')
KERNEL_HEAD = re.compile(r"^ *\w*KERNEL [\w#]+\([^{]*\{", re.MULTILINE)


def expand(root: Path, path: Path, seen: list[Path]) -> list[str]:
    """The lines of `path`, with each include replaced by its text the first time it is met."""
    seen.append(path)
    name = path.relative_to(root).as_posix() if path.is_relative_to(root) else path.name
    lines = [f'#line 1 "{name}"']
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        include = INCLUDE.match(line)
        if not include:
            lines.append(line)
            continue
        if root / include[1] not in seen:
            lines += expand(root, root / include[1], seen)
        lines.append(f'#line {number + 1} "{name}"')
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("root", "program", "output", "depfile"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()

    seen: list[Path] = []
    lines = expand(args.root.resolve(), args.program.resolve(), seen)
    lines = KERNEL_HEAD.sub(r"\g<0> START_KERNEL;", "\n".join(lines)).split("\n")
    # Some drivers reject anything but ASCII, which only comments go beyond.
    rows = [",".join(map(str, (line + "\n").encode("ascii", "replace"))) for line in lines]
    stem = args.program.stem
    args.output.write_text(
        '#include "core/compute.h"\nstatic const char source[] = {\n'
        + ",\n".join(rows)
        + f',0}};\nconst ss_program ss_program_{stem} = {{"{stem}", source}};\n',
        encoding="ascii",
    )
    inputs = " ".join(str(path).replace(" ", "\\ ") for path in [*seen, Path(__file__)])
    args.depfile.write_text(f"{args.output}: {inputs}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
