"""Options that several commands share, so that they read the same everywhere."""

import math
import os
from argparse import Action, ArgumentParser, ArgumentTypeError
from collections.abc import Sequence
from typing import Any, Protocol, Self

from crescout.model import settings
from crescout.model.settings import NEGATIVE_KINDS
from crescout.motifs.settings import TAXA
from crescout.prediction.settings import BACKGROUNDS, Goal

SEQUENCES = (
    "FASTA, a table with a column titled 'sequence', or intervals of --genome (BED, peaks, GFF3, "
    "GTF or a table)"
)
GENES = "a name per line, or a table with a column titled 'gene'"
MOTIFS = (
    "MEME or STREME (text or XML), JASPAR, TRANSFAC, CIS-BP, HOMER, FlyFactorSurvey, MOCCA's XML, "
    "or a table of IUPAC patterns"
)


class OptionGroup(Protocol):
    """A parser, or a group of its options."""

    def add_argument(self, *flags: Any, **details: Any) -> Action: ...


REGIONS_AS_GENES = (
    "--regions and --annotation are the same file, so each region is taken for a gene; check both"
)


class InputPath(str):
    """A file that is read, and so may not be an output. "-" is standard input."""

    def __new__(cls, text: str) -> Self:
        return super().__new__(cls, "/dev/stdin" if text == "-" else text)


class NamedPath(InputPath):
    """A file that is read, given as NAME=FILE."""

    name: str


def named_path(text: str) -> NamedPath:
    """Parse NAME=FILE."""
    name, _, file = text.partition("=")
    if not name.strip() or not file:
        raise ArgumentTypeError(f"{text!r} is not NAME=FILE")
    path = NamedPath(os.path.expanduser(file))  # a shell leaves "~" alone after "="
    path.name = name.strip()
    return path


def number(text: str) -> float:
    """Parse a finite number."""
    if not math.isfinite(value := float(text)):
        raise ArgumentTypeError(f"{text} is not a finite number")
    return value


def add_input(parser: OptionGroup, option: str, help: str, **more: Any) -> None:
    """Add an option that names a file to read."""
    parser.add_argument(option, type=InputPath, metavar="FILE", help=help, **more)


def add_inputs(parser: OptionGroup, option: str, help: str) -> None:
    """Add an option that names any number of files to read, and may be repeated."""
    add_input(parser, option, help, nargs="+", action="extend", default=[])


def add_integer(
    parser: OptionGroup, option: str, help: str, default: int | None = None, unit: str = "N"
) -> None:
    """Add an option that takes a whole number."""
    if default is not None:
        help += f" (default: {default})"
    parser.add_argument(option, type=int, metavar=unit, default=default, help=help)


def add_number(
    parser: OptionGroup, option: str, help: str, default: float | None = None, unit: str = "X"
) -> None:
    """Add an option that takes any finite number."""
    if default is not None:
        help += f" (default: {default:g})"
    parser.add_argument(option, type=number, metavar=unit, default=default, help=help)


def add_values(parser: OptionGroup, option: str, unit: str, help: str, **more: Any) -> None:
    """Add an option that takes any number of values, and may be repeated."""
    parser.add_argument(
        option, metavar=unit, nargs="+", action="extend", default=[], help=help, **more
    )


def add_output(parser: ArgumentParser, what: str, *, is_text: bool = True) -> None:
    """Add `-o`. Text goes to standard output by default."""
    help = f"{what} (default: standard output)" if is_text else what
    parser.add_argument(
        "-o", "--output", metavar="FILE", default="-", required=not is_text, help=help
    )


def add_report(parser: ArgumentParser, *, has_page: bool = True) -> None:
    """Add the outputs for people: a page, if the command does not always write it, and figures."""
    group = parser.add_argument_group("report")
    if has_page:
        group.add_argument("--report", metavar="FILE", help="also write an HTML report")
    group.add_argument("--figures", metavar="DIR", help="also write the report's figures here")
    help = "of --figures (default: %(default)s)"
    group.add_argument("--figure-format", choices=("png", "pdf"), default="png", help=help)


def add_common(parser: ArgumentParser) -> None:
    """Add what every command takes."""
    group = parser.add_argument_group("running")
    add_integer(group, "--threads", "results do not depend on it (default: the free CPUs, up to 8)")
    group.add_argument("--quiet", action="store_true", help="print only warnings and errors")


def add_model(parser: ArgumentParser) -> None:
    """Add `--model`."""
    add_input(parser, "--model", "a model file", required=True)


def add_genome(parser: OptionGroup, *, required: bool, excludes: bool = True) -> None:
    """Add `--genome`, and its blacklist."""
    help = "FASTA or GenBank (plain or compressed), or 2bit"
    add_input(parser, "--genome", help, required=required)
    if excludes:
        add_inputs(parser, "--exclude", "regions to keep out of everything, such as a blacklist")


def add_tracks(parser: OptionGroup, option: str = "--track", whose: str = "--genome") -> None:
    """Add the named signal tracks of a genome."""
    help = f"signal on {whose}: bigWig, BAM, bedGraph, wiggle or peaks"
    add_values(parser, option, "NAME=FILE", help, type=named_path)


def add_strand_from(parser: OptionGroup) -> None:
    """Add the mark that gives regions their strands."""
    help = "a promoter mark, such as H3K4me3: a region without a strand starts at its stronger end"
    add_input(parser, "--strand-from", help)


def add_table(parser: OptionGroup) -> None:
    """Add ready-made features."""
    help = "features: a header, and rows of a region or a name, and numbers"
    add_values(parser, "--table", "FILE", help, type=InputPath, dest="tables")


def add_seed(parser: OptionGroup, *, markov: bool = True) -> None:
    """Add what governs random choices and, with `markov`, random sequences."""
    if markov:
        add_integer(parser, "--markov-order", "of Markov sequence", settings.MARKOV_ORDER)
    add_integer(parser, "--seed", "for every random choice", settings.DEFAULT_SEED)


def add_examples(parser: ArgumentParser, *, required: bool, needs_genome: bool = False) -> None:
    """Add the positives, and what making negatives for them takes."""
    add_input(parser, "--positives", f"known elements: {SEQUENCES}", required=required)
    add_genome(parser, required=needs_genome)
    add_input(parser, "--annotation", "genes: GFF3, GTF, GenBank or BED")
    parser.add_argument(
        "--assume-same-species",
        action="store_true",
        help="draw negatives from --genome even if the positives are not found in it",
    )
    help = "draw no negative that has lower case in --genome"
    parser.add_argument("--outside-repeats", action="store_true", help=help)
    add_seed(parser)


def add_measured_values(parser: OptionGroup) -> None:
    """Add `--values`."""
    parser.add_argument(
        "--values",
        metavar="COLUMN",
        help="learn this column of --positives, such as an activity, and use no negatives: its "
        "title, its number from 1, or 'signal' for narrowPeak's",
    )


def add_known_motifs(parser: ArgumentParser) -> None:
    """Add the choice of known motifs to name others after."""
    group = parser.add_argument_group("naming motifs")
    help = "use only JASPAR's motifs of this group (default: prefer the group that fits best)"
    group.add_argument("--taxon", choices=TAXA, help=help)
    add_input(group, "--database", f"known motifs to use in place of JASPAR: {MOTIFS}")


def add_groups(parser: OptionGroup) -> None:
    """Add the relatives that only the user knows."""
    help = "rows of a sequence's name and its group, such as orthologues; a group shares a fold"
    add_input(parser, "--groups", help)


def add_negatives(group: OptionGroup) -> None:
    """Add the negatives that are given, and those to make."""
    add_inputs(group, "--negatives", "one class per file (default: made from --genome)")
    help = (
        f"negatives to make: {', '.join(NEGATIVE_KINDS)}, or {settings.PUBLISHED} for those "
        "of the method's paper (default: the method's own, unless there are --negatives)"
    )
    add_values(group, "--background", "KIND", help, choices=[*NEGATIVE_KINDS, settings.PUBLISHED])
    add_groups(group)


def add_search_space(parser: ArgumentParser) -> None:
    """Add the choice of what to scan."""
    add_values(parser, "--chromosomes", "NAME", "scan only these; spaces or commas separate them")
    add_input(parser, "--regions", "scan only inside these intervals")


def add_goal(parser: ArgumentParser) -> None:
    """Add the ways to choose a threshold."""
    group = parser.add_argument_group(
        "threshold",
        "By default it is lowered until it finds 95% of the known elements, or until new calls\n"
        "cover 1% of the sequence (more where known elements are dense).",
    )
    group.add_argument(
        "--precision",
        type=number,
        metavar="P",
        help="the share of ALL calls that should be true, from 0 to 1. Calls on known elements "
        "count, so the new calls' precision (the 'precision' column) can be far lower",
    )
    group.add_argument("--false-positives", type=number, metavar="N", help="allow this many")
    add_integer(group, "--top", "keep this many calls")
    group.add_argument(
        "--expected-elements",
        type=number,
        metavar="N",
        help="true elements in the scanned sequence, known or not; gives each new call a precision",
    )
    group.add_argument(
        "--against",
        choices=BACKGROUNDS,
        default=Goal.background,
        help="the real genome, or random sequence as in the papers (default: %(default)s)",
    )
    add_integer(group, "--repeats", "random genomes, against markov", Goal.repeats)


def add_soft_masked(parser: ArgumentParser) -> None:
    """Add `--soft-masked`."""
    parser.add_argument(
        "--soft-masked", action="store_true", help="count lower case in the repeat share"
    )


def add_max_masked(parser: ArgumentParser) -> None:
    """Add `--max-masked`."""
    parser.add_argument(
        "--max-masked",
        type=number,
        metavar="SHARE",
        help="leave out calls with more than this share (0 to 1) in lower case or simple repeats",
    )


def add_predictions_output(parser: ArgumentParser) -> None:
    """Add the outputs of a command that makes predictions."""
    add_output(parser, "BED or GFF3")
    parser.add_argument(
        "--format", choices=("bed", "gff3"), help="default: gff3 if -o ends in it or gff, else bed"
    )
    parser.add_argument("--fasta", metavar="FILE", help="also write their sequences")
    add_soft_masked(parser)


def add_overlap_conditions(parser: OptionGroup) -> None:
    """Add the sets that a region must overlap."""
    add_inputs(parser, "--require", "a region must overlap every one of these sets")
    add_inputs(parser, "--any", "a region must overlap at least one of these sets")
    add_integer(parser, "--extend", "first grow those sets' intervals at both ends", 0, "BP")


def split_values(texts: Sequence[str]) -> list[str]:
    """Return the values of an option, which commas or spaces may also separate."""
    return [value for text in texts for value in text.replace(",", " ").split()]
