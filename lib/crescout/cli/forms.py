"""Rewords messages for someone who filled in a form, as in Galaxy, and so never saw an option."""

import json
import os
import re
from argparse import Namespace
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from crescout.cli.options import InputPath

#: Names a JSON file with the `Forms.fields` of every command.
VARIABLE = "CRESCOUT_FORMS"
#: The verdict on a model may advise making it anew, with a field of one of these commands.
_MODEL_MAKERS = ("train-model", "calibrate-threshold")

#: Where the wrappers link a dataset under its name.
_LINK_FOLDER = re.compile(r"\binputs/[0-9]+/")

_OPTION = re.compile(
    r"""
    (?P<joint> ,?\ (?:or|and)\ (?:fewer\ |a\ )? )?  # makes it one of several remedies
    (?<![^\s(]) (?P<option> --[a-z][a-z0-9-]* )
    (?: \ NAME=FILE )?
    (?P<next_word> \ (?!or\ |and\ ) [a-z0-9][a-z0-9-]* )?  # which may be one of its choices
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Forms:
    """The forms of all commands, since a message may send its reader to another command."""

    #: By command, what to say for an option ("--kind") and for a choice ("--kind markov").
    fields: Mapping[str, Mapping[str, str]]

    @classmethod
    def from_environment(cls) -> Forms | None:
        """Return the forms, or None if the command was not started from one."""
        path = os.environ.get(VARIABLE)
        if not path:
            return None
        try:
            return cls(json.loads(Path(path).read_bytes()))
        except OSError, ValueError:
            return None  # a job on a machine that lacks the file must still run

    def reworded(self, message: str, command: str) -> str:
        """Name fields in place of options, and leave out the remedies that the form lacks."""
        fields = dict(self.fields.get(command, {}))
        for word in re.findall(r"[\w-]+", message):
            fields |= self.fields.get(word, {})

        def as_field(match: re.Match[str]) -> str:
            joint, option, next_word = match.groups(default="")
            if option in fields:
                return joint + _named(fields, option, next_word)
            if joint:
                return next_word
            for maker in _MODEL_MAKERS:
                if option in self.fields.get(maker, {}):
                    return f"{maker}'s {_named(self.fields[maker], option, next_word)}"
            return match[0]

        return _OPTION.sub(as_field, message)


def rewording(command: str, args: Namespace) -> Callable[[str], str]:
    """Return a function that puts a run's messages in the words of its form, if it has one."""
    forms = Forms.from_environment()
    if forms is None:
        return lambda message: message
    # A genome keeps its path on the server, which is long and tells a user nothing.
    server_paths = {
        path: f"the {name.replace('_', '-')} file"
        for name, path in vars(args).items()
        if isinstance(path, InputPath) and os.path.isabs(path)
    }

    def reword(message: str) -> str:
        for path in sorted(server_paths, key=len, reverse=True):
            message = message.replace(path, server_paths[path])
        return forms.reworded(_LINK_FOLDER.sub("", message), command)

    return reword


def _named(fields: Mapping[str, str], option: str, next_word: str) -> str:
    """Return the words for an option and what follows it, which may or may not be its choice."""
    return fields.get(option + next_word, fields[option] + next_word)
