"""Write the manual page and the shells' completion from the tool's own help."""

import argparse
import re
from pathlib import Path

from command_help import Command, ask, read_commands
from completion import for_bash, for_fish, for_zsh


def roff(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq").replace("^", r"\(ha")
    # The leading \& keeps a full stop from starting a request.
    return r"\&" + re.sub(r"[^ -~]", lambda letter: rf"\[u{ord(letter[0]):04X}]", text)


def manual_section(command: Command) -> str:
    lines = [f".SS {command.name}"]
    for usage in command.usages:
        lines += [f'.SY "surfsim {command.name}"', roff(" ".join(usage.split()[2:])), ".YS", ".nh"]
    for paragraph in command.paragraphs:
        lines += [".PP", roff(paragraph)]
    for option in command.options:
        if option.text:
            value = rf" \fI{roff(option.value)}\fR" if option.value else ""
            lines += [".TP", rf"\fB{roff(option.name)}\fR{value}", roff(option.text)]
    return "\n".join(lines)


def manual(commands: list[Command], version: str) -> str:
    return (
        Path(__file__)
        .with_name("surfsim.1.in")
        .read_text(encoding="utf-8")
        .replace("@VERSION@", version)
        .replace("@COMMANDS@", "\n".join(map(manual_section, commands)))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("tool", "manual", "bash", "zsh", "fish"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()

    tool = str(args.tool.resolve())
    commands = read_commands(tool)
    args.manual.write_text(manual(commands, ask(tool, "--version").strip()), encoding="utf-8")
    args.bash.write_text(for_bash(commands), encoding="utf-8")
    args.zsh.write_text(for_zsh(commands), encoding="utf-8")
    args.fish.write_text(for_fish(commands), encoding="utf-8")


if __name__ == "__main__":
    main()
