"""Completion scripts for bash, zsh and fish."""

import re
from pathlib import Path

from command_help import Command, Option

# Words that an option takes. Those that its help does not name are dropped.
CHOICES = {
    "--case": "wet bosch lava-single lava-double tectonics tree pass",
    "--orient": "up tree auto",
    "--shape": "closed scan auto",
}
DEVICE_IDS = "surfsim devices 2>/dev/null | grep -o '^[cg]pu:[0-9]*'"


def kind_of(option: Option) -> str:
    if not option.value:
        return "switch"
    if option.name == "--device":
        return "device"
    if option.name in CHOICES:
        return "choice"
    if option.value == "DIR":
        return "folder"
    return "file" if re.search(r"FILE|DATA|MESH|\.[a-z]+$", option.value) else "text"


def choices(option: Option) -> str:
    return " ".join(word for word in CHOICES.get(option.name, "").split() if word in option.text)


def summary(option: Option) -> str:
    return re.split(r"; |: ", option.text)[0]


def takes_files(command: Command) -> bool:
    return bool(re.match(r"surfsim \w+ [A-Z]", command.usages[0]))


def for_bash(commands: list[Command]) -> str:
    flags, values = [], []
    for command in commands:
        names = " ".join(option.name for option in command.options)
        operand = "file" if takes_files(command) else "flag"
        flags.append(f"    {command.name}) flags='{names} --help' kind={operand} ;;")
        for option in command.options:
            if option.value:
                action = f"kind={kind_of(option)} words='{choices(option)}'"
                values.append(f"    '{command.name} {option.name}') {action} ;;")
    return (
        Path(__file__)
        .with_name("surfsim.bash.in")
        .read_text(encoding="utf-8")
        .replace("@COMMANDS@", " ".join(command.name for command in commands))
        .replace("@FLAGS@", "\n".join(flags))
        .replace("@VALUES@", "\n".join(values))
        .replace("@DEVICE_IDS@", DEVICE_IDS)
    )


def zsh_quoted(text: str) -> str:
    return "'" + text.replace("'", "'\\''") + "'"


def zsh_option(option: Option) -> str:
    text = re.sub(r"[][:\\]", r"\\\g<0>", summary(option))
    if not option.value:
        return zsh_quoted(f"{option.name}[{text}]")
    action = {
        "device": "_surfsim_devices",
        "choice": f"({choices(option)})",
        "folder": "_files -/",
        "file": '{compset -P "*="; _files}',
        "text": " ",
    }[kind_of(option)]
    return zsh_quoted(f"*{option.name}=[{text}]:{option.value}:{action}")


def for_zsh(commands: list[Command]) -> str:
    lines = [
        "#compdef surfsim",
        "",
        "_surfsim_devices() {",
        f"    compadd cpu gpu $({DEVICE_IDS})",
        "}",
        "",
        "if (( CURRENT == 2 )); then",
        "    local -a commands=(",
        *(f"        {zsh_quoted(f'{command.name}:{command.purpose}')}" for command in commands),
        "    )",
        "    [[ $PREFIX == -* ]] && commands=('--help:list the commands' '--version:the version')",
        "    _describe command commands",
        "    return",
        "fi",
        "shift words",
        "(( CURRENT-- ))",
        "case $words[1] in",
    ]
    for command in commands:
        specs = [*map(zsh_option, command.options), "'--help[describes the command]'"]
        specs += ["'*:file:_files'"] if takes_files(command) else []
        lines += [f"{command.name})", " \\\n        ".join(["    _arguments", *specs]), "    ;;"]
    return "\n".join([*lines, "esac", ""])


def fish_quoted(text: str) -> str:
    return "'" + re.sub(r"['\\]", r"\\\g<0>", text) + "'"


def for_fish(commands: list[Command]) -> str:
    first = "complete -c surfsim -n 'test (count (commandline -opc)) = 1'"
    lines = ["complete -c surfsim -f", "complete -c surfsim -l help", f"{first} -l version"]
    for command in commands:
        lines.append(f"{first} -a {command.name} -d {fish_quoted(command.purpose)}")
        start = f"complete -c surfsim -n 'contains -- {command.name} (commandline -opc)[2]'"
        lines += [f"{start} -F"] if takes_files(command) else []
        for option in command.options:
            value = {
                "switch": "",
                "device": f" -x -a {fish_quoted(f'cpu gpu ({DEVICE_IDS})')}",
                "choice": f" -x -a '{choices(option)}'",
                "folder": " -x -a '(__fish_complete_directories)'",
                "file": " -r -F",
                "text": " -x",
            }[kind_of(option)]
            lines.append(f"{start} -l {option.name[2:]}{value} -d {fish_quoted(summary(option))}")
    return "\n".join([*lines, ""])
