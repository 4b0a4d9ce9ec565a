"""Data sets: classes of examples, with what it takes to make more negatives for them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from crescout.base.intervals import Intervals
from crescout.base.sequences import SequenceSource
from crescout.cli.inputs.genome import annotation_from_args, excluded_from_args
from crescout.cli.job import Job
from crescout.examples.dataset import Dataset
from crescout.examples.examples import Examples

if TYPE_CHECKING:
    from crescout.formats.annotation import Annotation


@dataclass(frozen=True)
class DatasetMaker:
    """What the data sets of one job share."""

    job: Job
    genome: SequenceSource | None
    excluded: Intervals
    annotation: Annotation | None
    #: By sequence name, the group of relatives that must share a fold.
    groups: dict[str, str] | None

    def coding(self) -> Intervals | None:
        """Return the genome's coding sequence, if there is an annotation."""
        if self.annotation is None or self.genome is None:
            return None
        return self.annotation.coding_on(self.genome)

    def make(self, positives: Examples, negatives: Sequence[Examples] = ()) -> Dataset:
        """Return the data set of some positives, and of any classes of negatives."""
        coding = self.coding()
        start_sites = None
        if self.annotation is not None and self.genome is not None:
            start_sites = self.annotation.start_sites_on(self.genome)
        return Dataset.assemble(
            positives,
            list(negatives),
            self.genome,
            excluded=self.excluded,
            coding=coding,
            start_sites=start_sites,
            assume_same_species=self.job.args.assume_same_species,
            outside_repeats=self.job.args.outside_repeats,
            groups=self.groups,
            workers=self.job.workers,
        )


def dataset_maker_from_args(
    job: Job, genome: SequenceSource | None, groups_path: str | None = None
) -> DatasetMaker:
    """Read `--exclude`, the groups and, if there is a `--genome` for it, `--annotation`."""
    args = job.args
    return DatasetMaker(
        job,
        genome,
        excluded=excluded_from_args(args, genome),
        annotation=None if args.genome is None else annotation_from_args(args),
        groups=optional_groups(groups_path),
    )


def optional_groups(path: str | None) -> dict[str, str] | None:
    """Read the table of `--groups`, if it is given."""
    if path is None:
        return None
    from crescout.formats.group_table import read_groups

    return read_groups(path)
