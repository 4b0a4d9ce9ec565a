"""The known targets and non-targets of `predict-regulon`, as lists of names by regulator."""

from argparse import Namespace

from crescout.base.errors import InputError, UsageError, quoted
from crescout.cli.options import split_values
from crescout.formats.regulons import read_targets
from crescout.genes.names import NameIndex


def targets_from_args(args: Namespace) -> dict[str, list[str]]:
    """Read the `--targets` of the chosen `--regulators`, or of all."""
    targets = read_targets(args.targets)
    if wanted := split_values(args.regulators):
        regulators = list(targets)
        index = NameIndex((name, number) for number, name in enumerate(regulators))
        chosen = []
        for name in wanted:
            number = index.find(name)
            if number is None:
                problem = f"has no regulator {quoted(name)}; check its spelling"
                raise InputError(args.targets, problem)
            chosen.append(regulators[number])
        targets = {regulator: targets[regulator] for regulator in chosen}
    if len(targets) > 1 and (args.expected_targets or args.motifs):
        raise UsageError(
            "--motifs and --expected-targets are of one regulator; choose it with --regulators"
        )
    return targets


def non_targets_from_args(args: Namespace, targets: dict[str, list[str]]) -> dict[str, list[str]]:
    """Read `--non-targets`, if they are given."""
    non_targets = {} if args.non_targets is None else read_targets(args.non_targets)
    if len(targets) == len(non_targets) == 1:  # plain lists are named after their files
        return dict(zip(targets, non_targets.values(), strict=True))
    if non_targets and not non_targets.keys() & targets.keys():
        raise InputError(
            args.non_targets, "names none of the regulators; give rows of regulator and target"
        )
    return non_targets
