"""One run of a command: its options turned into the library's objects, each on first use."""

from __future__ import annotations

import logging
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from crescout.base.errors import FilePath, UsageError, require_range
from crescout.base.intervals import Intervals
from crescout.base.workers import Workers
from crescout.cli.options import InputPath, NamedPath
from crescout.cli.training_options import settings_of
from crescout.formats.outputs import Outputs
from crescout.model.settings import Settings
from crescout.prediction.settings import Goal

if TYPE_CHECKING:
    from pathlib import Path

    from crescout.base.sequences import SequenceSource
    from crescout.base.tracks import Track
    from crescout.examples.dataset import Dataset
    from crescout.examples.examples import Examples
    from crescout.formats.annotation import Annotation
    from crescout.formats.feature_table import FeatureTable
    from crescout.formats.regions import Regions
    from crescout.model.model import Model
    from crescout.prediction.predictions import Predictions
    from crescout.prediction.search_space import SearchSpace
    from crescout.reports.html import Page

log = logging.getLogger(__name__)

_MAX_THREADS = 1024


class Job(ExitStack):
    """Leaving its `with` block closes the inputs and, on success, delivers the outputs."""

    def __init__(self, args: Namespace, parser: ArgumentParser, warnings: list[str]) -> None:
        super().__init__()
        self.args, self._parser = args, parser
        #: Those given so far. They go into the report too.
        self._warnings = warnings
        require_range("--threads", args.threads, 1, _MAX_THREADS)
        self.workers = Workers() if args.threads is None else Workers(args.threads)
        os.environ.setdefault("POLARS_MAX_THREADS", str(self.workers.threads))
        if sys.stderr.isatty() and not args.quiet:
            self.workers = replace(self.workers, progress=_progress_bar)
        values = (v for own in vars(args).values() for v in (own if type(own) is list else [own]))
        self.outputs = self.enter_context(Outputs(v for v in values if isinstance(v, InputPath)))

    def refuse_unused(self, needed: str, *options: str) -> None:
        """Refuse any of the options that is set, since it would do nothing without another."""
        for option in options:
            name = option.removeprefix("--").replace("-", "_")
            if getattr(self.args, name) != self._parser.get_default(name):
                raise UsageError(
                    f"{option} has no effect without {needed}; add it, or leave this out"
                )

    def open_genome(self, path: str, tracks: Sequence[NamedPath]) -> SequenceSource:
        """Open a genome and its tracks for the rest of the job."""
        from crescout.formats.genome import open_genome
        from crescout.formats.tracks import add_tracks

        genome = self.enter_context(open_genome(path))
        for track in tracks:
            add_tracks(genome, {track.name: track})
        return genome

    @cached_property
    def genome(self) -> SequenceSource:
        genome = self.open_genome(self.args.genome, getattr(self.args, "track", ()))
        if hasattr(self.args, "model"):
            from crescout.model.track_levels import check_tracks

            check_tracks(self.model, genome)
        return genome

    @cached_property
    def genome_if_given(self) -> SequenceSource | None:
        """Without one, the regions of a table still have places, if no sequence is read."""
        if self.args.genome is not None:
            return self.genome
        if getattr(self.args, "track", ()):
            raise UsageError("--track needs --genome")
        if not self.table or isinstance(self.table.keys[0], str):
            return None
        readers = [self.model.scorer] if hasattr(self.args, "model") else self.methods
        if any(own.reads_sequence for own in readers):
            raise UsageError("this method reads sequence; add --genome, or use enhancer-epi")
        from crescout.examples.table_rows import UnknownGenome

        return UnknownGenome(self.table)

    @cached_property
    def table(self) -> FeatureTable | None:
        if not getattr(self.args, "tables", ()):
            return None
        from crescout.formats.feature_table import read_feature_table

        if not hasattr(self.args, "model"):
            columns = [own.strip() for text in self.args.columns for own in text.split(",")]
            return read_feature_table(self.args.tables, columns)
        if not (signals := self.model.scorer.signals) or not signals.columns:
            raise UsageError("the model was not trained on a table; leave out --table")
        return read_feature_table(self.args.tables, signals.columns)

    @cached_property
    def excluded(self) -> Intervals:
        if not self.args.exclude:
            return Intervals.none()
        if self.args.genome is None:
            raise UsageError("--exclude needs --genome")
        return masks_on(self.args.exclude, self.genome)

    @cached_property
    def annotation(self) -> Annotation:
        from crescout.formats.annotation import read_annotation

        return read_annotation(self.args.annotation)

    @cached_property
    def model(self) -> Model:
        from crescout.model.model import Model
        from crescout.training.baselines import model_warnings

        model = Model.load(self.args.model)
        self.say([], model_warnings(model))
        return model

    @cached_property
    def _promoter_mark(self) -> Track | None:
        if getattr(self.args, "strand_from", None) is None:
            return None
        if self.args.genome is None:
            raise UsageError("--strand-from needs --genome")
        from crescout.formats.tracks import open_track

        return self.enter_context(closing(open_track(self.args.strand_from, self.genome)))

    def examples(self, path: str) -> Examples:
        """Load FASTA, or intervals of the genome."""
        from crescout.examples.examples import load_examples

        examples = load_examples(path, self.genome_if_given)
        if self._promoter_mark:
            from crescout.examples.strands import with_strands

            examples = with_strands(examples, self._promoter_mark, self.genome)
        if self.table is None:
            return examples
        from crescout.examples.table_rows import with_rows

        return with_rows(examples, self.table, self.genome_if_given)

    def coding(self) -> Intervals | None:
        """Return the genome's coding sequence, if there is an annotation."""
        if self.args.annotation is None or self.args.genome is None:
            return None
        return self.annotation.coding_on(self.genome)

    @cached_property
    def groups(self) -> dict[str, str] | None:
        if getattr(self.args, "groups", None) is None:
            return None
        from crescout.formats.group_table import read_groups

        return read_groups(self.args.groups)

    def dataset(self, prefix: str = "", *, is_annotated: bool = True) -> Dataset:
        """Load the examples whose options have a prefix. The annotation may be another genome's."""
        from crescout.examples.dataset import Dataset

        args = self.args
        is_annotated &= args.annotation is not None and args.genome is not None
        return Dataset.assemble(
            self.examples(getattr(args, f"{prefix}positives")),
            [self.examples(path) for path in getattr(args, f"{prefix}negatives", ())],
            self.genome_if_given,
            excluded=self.excluded,
            coding=self.coding() if is_annotated else None,
            start_sites=self.annotation.start_sites_on(self.genome) if is_annotated else None,
            assume_same_species=args.assume_same_species,
            outside_repeats=args.outside_repeats,
            groups=self.groups,
            workers=self.workers,
        )

    @cached_property
    def methods(self) -> list[Settings]:
        """The settings of each method that was asked for."""
        args, methods = self.args, settings_of(self.args)
        if not args.motifs:
            self.refuse_unused("--motifs", "--motif-names")
        if not args.track:
            self.refuse_unused("--track", "--uncovered")
        if hasattr(args, "tables") and not args.tables:
            self.refuse_unused("--table", "--columns")
        if not any(settings.is_stranded for settings in methods):
            self.refuse_unused("--stranded, or a method that reads one strand", "--strand-from")
        kinds = [
            kind for settings in methods for kind in settings.negative_kinds(bool(args.negatives))
        ]
        if "markov" not in " ".join([*kinds, getattr(args, "against", "")]):
            self.refuse_unused("--background markov", "--markov-order")
        return methods

    def say(self, verdict: Sequence[str], warnings: Sequence[str] = ()) -> None:
        """Print what a report opens with."""
        for level, sentences in ((logging.INFO, verdict), (logging.WARNING, warnings)):
            for sentence in sentences:
                log.log(level, "%s", sentence)

    def goal(self) -> Goal:
        """Return how the threshold is to be chosen."""
        names = "precision", "false_positives", "top", "expected_elements"
        chosen = {
            name: getattr(self.args, name) for name in (*names, "markov_order", "repeats", "seed")
        }
        return Goal(background=self.args.against, **chosen)

    def search_space(self, genome: SequenceSource, excluded: Intervals) -> SearchSpace:
        """Return the chosen chromosomes and regions of a genome."""
        from crescout.prediction.search_space import SearchSpace

        chosen: list[str] = []
        for text in self.args.chromosomes:
            chosen += [text] if text in genome.names else text.replace(",", " ").split()
        regions = None
        if self.args.regions is not None:
            regions, _ = read_sets([self.args.regions])[0].on_genome(genome)
        return SearchSpace.of(genome, chosen, regions, excluded)

    def stage_predictions(self) -> Callable[[Predictions], None]:
        """Claim the outputs of `options.add_predictions_output`, and return their writer."""
        from crescout.prediction.files import write_predictions, write_sequences

        args = self.args
        output, fasta = self.outputs.stage(args.output), self.outputs.stage_optional(args.fasta)
        is_named_gff = args.output.lower().removesuffix(".gz").endswith((".gff", ".gff3"))
        as_gff = args.format == "gff3" if args.format else is_named_gff

        def write(predictions: Predictions) -> None:
            write_predictions(output, predictions, self.genome, as_gff=as_gff)
            if fasta:
                write_sequences(fasta, predictions, self.genome)

        return write

    def stage_report(self, path: FilePath | None = None) -> Callable[[Page], None] | None:
        """Claim the outputs of `options.add_report`, and return their writer if there are any."""
        args = self.args
        html = self.outputs.stage_optional(path or args.report)
        folder = None if args.figures is None else self.outputs.folder(args.figures)

        def figure_path(name: str) -> Path | None:
            return self.outputs.stage(folder / f"{name}.{args.figure_format}") if folder else None

        def write(page: Page) -> None:
            from crescout.reports.html import write_page

            # Threads give theirs in any order, and a rerun must give the same bytes.
            others = sorted(set(self._warnings) - set(page.warnings))
            page = replace(page, warnings=[*page.warnings, *others])
            write_page(page, html, figure_path, args.figure_format)

        return write if html or folder else None


def read_sets(paths: Sequence[str]) -> list[Regions]:
    """Read interval files, none of which may be empty."""
    if not paths:
        return []
    from crescout.formats.regions import read_regions

    return [read_regions(path) for path in paths]


def masks_on(paths: Sequence[str], genome: SequenceSource) -> Intervals:
    """Return the bases of a genome that any of the files covers."""
    return Intervals.concatenate(regions.mask_on(genome) for regions in read_sets(paths)).merged()


@contextmanager
def _progress_bar(label: str, total: int) -> Iterator[Callable[[int], object]]:
    from tqdm import tqdm

    is_bases = label != "Splits"
    unit = "bp" if is_bases else "split"
    with tqdm(desc=label, total=total, unit=unit, unit_scale=is_bases, leave=False) as bar:
        yield bar.update
