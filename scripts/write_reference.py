"""Writes a page for each executable from its parser: `write_reference.py docs/reference`."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from crescout.cli.command import Command
from crescout.cli.main import NAMES, command_named

NOTICE = "<!-- Written by scripts/write_reference.py. -->"


def row(action: argparse.Action) -> str:
    value = action.metavar or ", ".join(action.choices or ()) or action.dest.upper()
    value = "" if action.nargs == 0 else value + " ..." * (action.nargs == "+")
    meaning = (action.help or "") % vars(action)
    cells = f"`{action.option_strings[-1]}`", value, "**required**: " * action.required + meaning
    return f"| {' | '.join(cell.replace('|', '&#124;') for cell in cells)} |"


def page(command: Command) -> Iterator[str]:
    yield from (NOTICE, f"# {command.name}", "", command.summary, "")
    yield from ("```sh", f"{command.name} {command.example}", "```", "")
    yield f"See also the [guide](../commands.md#{command.name}) and the [files](../formats.md)."
    for group in command.parser()._action_groups:
        if actions := [own for own in group._group_actions if own.dest not in ("help", "version")]:
            title = group.title or ""
            yield from ("", f"## {title[0].upper()}{title[1:]}", "")
            if group.description:
                yield from (group.description, "")
            yield from ("| Option | Value | Meaning |", "|---|---|---|", *map(row, actions))


def index(commands: list[Command]) -> Iterator[str]:
    yield from (NOTICE, "# Reference", "", "| Command | What it does |", "|---|---|")
    yield from (f"| [{own.name}]({own.name}.md) | {own.summary} |" for own in commands)


def main(folder: Path) -> None:
    commands = [command_named(name) for name in NAMES]
    folder.mkdir(exist_ok=True)
    for name, lines in {"README": index(commands), **{c.name: page(c) for c in commands}}.items():
        (folder / f"{name}.md").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
