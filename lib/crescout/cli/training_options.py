"""The options of the commands that train, and the settings that they stand for."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace, _ActionsContainer
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

from crescout.base.errors import UsageError
from crescout.cli import options
from crescout.cli.options import add_integer, add_number, add_words
from crescout.features.names import USAGES
from crescout.model import settings
from crescout.model.registry import CUSTOM, DEFAULT_METHOD, METHODS
from crescout.model.settings import Settings, require_used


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
    help = f"makes a {CUSTOM} method from any of {', '.join(USAGES)}"
    add_words(group, "--features", "NAME", help)
    add_choice(
        "--learner", settings.LEARNERS, Settings.learner, "of --features and of enhancer-*: "
    )
    add_number(group, "--select", "keep the features with a Welch's p under this", unit="P")
    help = "take --features of each whole sequence, whatever its length"
    group.add_argument("--whole", action="store_true", help=help)
    help = "have kmer-motif tell the strands apart, as for RNA"
    group.add_argument("--stranded", action="store_true", help=help)
    options.add_strand_from(group)
    add_integer(group, "--window", "bases scored at a time (default: the method's)", unit="BP")
    add_integer(group, "--step", "bases between windows (default: the method's)", unit="BP")
    help = "train on each sequence's windows at this step (default: on the whole sequence)"
    add_integer(group, "--train-step", help, unit="BP")
    group = parser.add_argument_group("signal")
    options.add_tracks(group)
    help = "in a track's mean, such a base is 0 or is skipped (default: %(default)s)"
    group.add_argument(
        "--uncovered", choices=settings.UNCOVERED, default=Settings.uncovered, help=help
    )
    if not needs_genome:  # a model of a table cannot scan one
        options.add_table(group)
        add_words(group, "--columns", "NAME", "the features of --table (default: all numbers)")
    _add_motifs(parser.add_argument_group("motifs"))
    _add_learners(parser.add_argument_group("learners"))
    _add_published(parser.add_argument_group("published methods"))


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
    help = "or where this share of random sites does (default: 0.0005)"
    add_number(group, "--motif-p-value", help, unit="P")
    help = "or this often per kb of random sequence with the negatives' bases"
    add_number(group, "--motif-rate", help, unit="N")


def _add_learners(group: _ActionsContainer) -> None:
    help = "of an SVM (default: %(default)s)"
    group.add_argument("--kernel", choices=settings.KERNELS, default=Settings.kernel, help=help)
    add_number(group, "--cost", "of an SVM", Settings.cost, "C")
    add_number(group, "--nu", "makes an SVM a nu-SVC, which has no cost")
    add_number(group, "--gamma", "of its kernel (default: one over the number of features)")
    add_number(group, "--coef0", "the constant of a polynomial kernel", Settings.coef0)
    add_integer(group, "--trees", "of a forest, or of BART", Settings.trees)
    add_integer(group, "--max-depth", "of its trees (default: no limit)")
    add_integer(group, "--max-parents", "of a Bayesian network", Settings.max_parents)
    group.add_argument(
        "--weight-mode",
        choices=settings.WEIGHT_MODES,
        default=Settings.weight_mode,
        help="of log-odds weights (default: %(default)s)",
    )
    add_number(group, "--pseudocount", "of the mode constant", Settings.pseudocount)


def _add_published(group: _ActionsContainer) -> None:
    add_integer(group, "--pair-distance", "of the PREdictor", Settings.pair_distance, "BP")
    help = f"of the PREdictor: any of {', '.join(settings.PAIRINGS)}"
    add_words(group, "--pairing", "RULE", help, choices=settings.PAIRINGS)
    help = (
        f"what describes an occurrence in MOCCA: any of {', '.join(settings.CONTEXTS)} "
        "(default: the first two)"
    )
    add_words(group, "--context", "NAME", help, choices=settings.CONTEXTS)
    add_number(group, "--min-gc", "of a window in the EpiPredictor", Settings.min_gc, "SHARE")
    add_integer(group, "--order", "the longest context in transition-bart", Settings.order)
    help = "have it keep only the transitions that lie in paths"
    group.add_argument("--paths-only", action="store_true", help=help)


def _threshold(text: str) -> tuple[str, float]:
    name, _, score = text.rpartition("=")
    try:
        return name, options.number(score)
    except ValueError as error:
        raise ArgumentTypeError(f"{text!r} is neither SCORE nor NAME=SCORE") from error


def settings_of(args: Namespace) -> list[Settings]:
    """Return the settings of each method that was asked for."""
    from crescout.motifs.loading import load_motifs

    shared: dict[str, Any] = {own.name: getattr(args, own.name) for own in fields(Settings)}
    shared |= {
        "motifs": load_motifs(
            *args.motifs, names=options.split_words(args.motif_names), seed=args.seed
        ),
        "motif_threshold": dict(args.motif_threshold),
        "context": args.context or Settings.context,
        "features": (),
        "learner": Settings.learner,
    }
    methods = [*(args.method or []), *[CUSTOM] * bool(args.features)] or [DEFAULT_METHOD]
    if len(set(methods)) > 1 and not args.compares_methods:
        raise UsageError("--features make a method of their own; leave out --method")
    chosen = []
    for name in dict.fromkeys(methods):
        own: dict[str, Any] = {
            "method": name,
            "features": options.split_words(args.features) * (name == CUSTOM),
        }
        plain = Settings(**shared | own)
        learners = dict.fromkeys(
            args.learner if args.learner and plain.feature_names else [plain.learner]
        )
        chosen += [replace(plain, learner=learner) for learner in learners]
    if args.learner and not any(own.feature_names for own in chosen):
        raise UsageError("--learner needs --features, or a method that is a set of them")
    require_used(chosen)
    return chosen
