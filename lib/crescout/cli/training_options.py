"""The options of the commands that train, and the settings that they stand for."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace, _ActionsContainer
from collections.abc import Sequence
from typing import Any

from crescout.base.errors import UsageError
from crescout.cli import options
from crescout.cli.options import add_integer, add_number, add_words
from crescout.features.names import USAGES
from crescout.methods.custom.settings import LEARNERS, Custom
from crescout.model.options import Option
from crescout.model.registry import DEFAULT_METHOD, METHODS, settings_class
from crescout.model.settings import Settings, all_options, refuse_idle, require_used


def add_training(parser: ArgumentParser, *, many: bool = False, needs_genome: bool = False) -> None:
    """Add the inputs and settings of training; of `many` methods at once, if so."""
    options.add_examples(parser, required=True, needs_genome=needs_genome)
    parser.set_defaults(compares_methods=many)

    def add_choice(option: str, choices: Sequence[str], default: str, note: str = "") -> None:
        help = f"{note}{'any' if many else 'one'} of {', '.join(choices)} (default: {default})"
        count, action = ("+", "extend") if many else (1, "store")
        group.add_argument(
            option, choices=choices, metavar="NAME", nargs=count, action=action, help=help
        )

    group = parser.add_argument_group("training")
    options.add_negatives(group)
    add_choice("--method", [*METHODS], DEFAULT_METHOD)
    help = f"makes a {Custom.method} method from any of {', '.join(USAGES)}"
    add_words(group, "--features", "NAME", help)
    add_choice(
        "--learner", [*LEARNERS], Custom.learner.default, "of --features and of enhancer-*: "
    )
    options.add_strand_from(group)

    signal = parser.add_argument_group("signal")
    options.add_tracks(signal)
    if not needs_genome:  # a model of a table cannot scan one
        options.add_table(signal)
        add_words(signal, "--columns", "NAME", "the features of --table (default: all numbers)")
    motifs = parser.add_argument_group("motifs")
    _add_motifs(motifs)

    groups = {"training": group, "signal": signal, "motifs": motifs}
    for option in all_options().values():
        if option.help:
            if option.group not in groups:
                groups[option.group] = parser.add_argument_group(option.group)
            _add_declared(groups[option.group], option)


def _add_declared(group: _ActionsContainer, option: Option[Any]) -> None:
    """Add an option as a method declares it."""
    flag, help, default = option.flag, option.help or "", option.default
    if default is False:
        group.add_argument(flag, action="store_true", help=help)
    elif option.takes_several:
        add_words(group, flag, option.unit or "NAME", help, choices=option.choices or None)
    elif option.choices:
        help += " (default: %(default)s)"
        group.add_argument(flag, choices=option.choices, default=default, help=help)
    elif option.takes_whole_numbers:
        add_integer(group, flag, help, default, option.unit or "N")
    else:
        add_number(group, flag, help, default, option.unit or "X")


def _add_motifs(group: _ActionsContainer) -> None:
    options.add_inputs(
        group,
        "--motifs",
        f"files ({options.MOTIFS}); M2003, M2019 or JASPAR-boundaries; iupac:PATTERN[:MISMATCHES], "
        "kmers:K or random:COUNT:LENGTH (default: discover some)",
    )
    add_words(group, "--motif-names", "NAME", "take only these motifs from the files")
    help = "a matrix occurs where its natural log-odds reach this"
    add_words(group, "--motif-threshold", "[NAME=]SCORE", help, type=_threshold)


def _threshold(text: str) -> tuple[str, float]:
    name, _, score = text.rpartition("=")
    try:
        return name, options.number(score)
    except ValueError as error:
        raise ArgumentTypeError(f"{text!r} is neither SCORE nor NAME=SCORE") from error


def settings_of(args: Namespace) -> list[Settings]:
    """Return the settings of each method that was asked for."""
    from crescout.motifs.loading import load_motifs

    values: dict[str, Any] = {name: getattr(args, name) for name in all_options()}
    names = options.split_words(args.motif_names)
    values["motifs"] = load_motifs(*args.motifs, names=names, seed=args.seed)
    values["motif_threshold"] = dict(args.motif_threshold)
    values["features"] = options.split_words(args.features)
    values = {name: value for name, value in values.items() if value not in (None, [])}
    learners = dict.fromkeys(values.pop("learner", [Custom.learner.default]))

    chosen = []
    for method in _methods_of(args):
        declared = settings_class(method).options()
        settings = Settings(method, **{name: values[name] for name in values.keys() & declared})
        if "learner" in declared:
            chosen += [settings.replace(learner=learner) for learner in learners]
        else:
            chosen.append(settings)
    of_chosen = {name for settings in chosen for name in settings.options()}
    if args.learner and "learner" not in of_chosen:
        raise UsageError("--learner needs --features, or a method that is a set of them")
    for name, option in all_options().items():
        if name in values.keys() - of_chosen and not option.is_default(values[name]):
            refuse_idle(option, chosen[0])
    require_used(chosen)
    return chosen


def _methods_of(args: Namespace) -> list[str]:
    methods = list(args.method or [])
    if args.features:
        methods.append(Custom.method)
    if len(set(methods)) > 1 and not args.compares_methods:
        raise UsageError("--features make a method of their own; leave out --method")
    return list(dict.fromkeys(methods)) or [DEFAULT_METHOD]
