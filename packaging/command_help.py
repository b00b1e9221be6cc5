"""Read the commands and their options from what `surfsim --help` and each command's help print."""

import re
import subprocess
from dataclasses import dataclass

ENTRY = re.compile(r"  (--[a-z-]+)(?: (\S+))?\s+(\S.*)")
IN_USAGE = re.compile(r"(--[a-z-]+)(?: ([A-Z][\w.=]*))?")


@dataclass
class Option:
    name: str
    value: str  # its placeholder; empty for a switch
    text: str  # empty if only the usage shows it


@dataclass
class Command:
    name: str
    purpose: str
    usages: list[str]
    paragraphs: list[str]
    options: list[Option]


def ask(tool: str, *arguments: str) -> str:
    return subprocess.check_output([tool, *arguments], encoding="utf-8")


def read_command(name: str, purpose: str, text: str) -> Command:
    usage, *blocks = text.strip().split("\n\n")
    usage = " ".join(usage.removeprefix("Usage:").split())
    command = Command(name, purpose, re.split(r" (?=surfsim )", usage), [], [])
    for block in blocks:
        if not ENTRY.match(block):
            command.paragraphs.append(" ".join(block.split()))
            continue
        for line in block.splitlines():
            if entry := ENTRY.match(line):
                command.options.append(Option(entry[1], entry[2] or "", entry[3]))
            else:
                command.options[-1].text += " " + line.strip()
    for flag, value in IN_USAGE.findall(usage):
        if all(option.name != flag for option in command.options):
            command.options.append(Option(flag, value, ""))
    return command


def read_commands(tool: str) -> list[Command]:
    listed = re.findall(r"^  ([a-z]+) +(.+)$", ask(tool, "--help"), re.MULTILINE)
    return [read_command(name, purpose, ask(tool, name, "--help")) for name, purpose in listed]
