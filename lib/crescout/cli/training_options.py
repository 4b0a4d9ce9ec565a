"""The options of the commands that train."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Sequence
from typing import Any

from crescout.cli import options
from crescout.cli.options import OptionGroup, add_integer, add_number, add_values
from crescout.features.names import USAGES
from crescout.methods.custom.settings import LEARNERS, Custom
from crescout.model.options import Option
from crescout.model.registry import DEFAULT_METHOD, METHODS
from crescout.model.settings import all_options


def add_training(parser: ArgumentParser, *, many: bool = False, needs_genome: bool = False) -> None:
    """Add the inputs and settings of training; of `many` methods at once, if so."""
    options.add_examples(parser, required=True, needs_genome=needs_genome)

    group = parser.add_argument_group("training")

    def add_choice(option: str, choices: Sequence[str], default: str, note: str = "") -> None:
        help = f"{note}{'any' if many else 'one'} of {', '.join(choices)} (default: {default})"
        count: str | int = "+" if many else 1
        action = "extend" if many else "store"
        group.add_argument(
            option, choices=choices, metavar="NAME", nargs=count, action=action, help=help
        )

    options.add_negatives(group)
    add_choice("--method", [*METHODS], DEFAULT_METHOD)
    help = f"makes a {Custom.method} method from any of {', '.join(USAGES)}"
    add_values(group, "--features", "NAME", help)
    add_choice(
        "--learner", [*LEARNERS], Custom.learner.default, "of --features and of enhancer-*: "
    )
    options.add_strand_from(group)

    signal = parser.add_argument_group("signal")
    options.add_tracks(signal)
    if not needs_genome:  # a model of a table cannot scan one
        options.add_table(signal)
        add_values(signal, "--columns", "NAME", "the features of --table (default: all numbers)")
    motifs = parser.add_argument_group("motifs")
    _add_motifs(motifs)

    groups = {"training": group, "signal": signal, "motifs": motifs}
    for option in all_options().values():
        if option.help:
            if option.group not in groups:
                groups[option.group] = parser.add_argument_group(option.group)
            _add_declared(groups[option.group], option)


def _add_declared(group: OptionGroup, option: Option[Any]) -> None:
    """Add an option as a method declares it."""
    flag = option.flag
    help = option.help or ""
    default = option.default
    if default is False:
        group.add_argument(flag, action="store_true", help=help)
    elif option.takes_several:
        add_values(group, flag, option.unit or "NAME", help, choices=option.choices or None)
    elif option.choices:
        help += " (default: %(default)s)"
        group.add_argument(flag, choices=option.choices, default=default, help=help)
    elif option.takes_whole_numbers:
        add_integer(group, flag, help, default, option.unit or "N")
    else:
        add_number(group, flag, help, default, option.unit or "X")


def _add_motifs(group: OptionGroup) -> None:
    options.add_inputs(
        group,
        "--motifs",
        f"files ({options.MOTIFS}); M2003, M2019 or JASPAR-boundaries; iupac:PATTERN[:MISMATCHES], "
        "kmers:K or random:COUNT:LENGTH (default: discover some)",
    )
    add_values(group, "--motif-names", "NAME", "take only these motifs from the files")
    help = "a matrix occurs where its natural log-odds reach this"
    add_values(group, "--motif-threshold", "[NAME=]SCORE", help, type=_threshold)


def _threshold(text: str) -> tuple[str, float]:
    name, _, score = text.rpartition("=")
    try:
        return name, options.number(score)
    except ValueError as error:
        raise ArgumentTypeError(f"{text!r} is neither SCORE nor NAME=SCORE") from error
