"""`compare-transitions`."""

from __future__ import annotations

import os
from argparse import ArgumentParser
from dataclasses import fields
from typing import TYPE_CHECKING

from crescout.base.errors import UsageError
from crescout.cli import options
from crescout.cli.command import Command
from crescout.transitions.settings import Comparison

if TYPE_CHECKING:
    from crescout.base.sequences import SequenceSource
    from crescout.cli.job import Job
    from crescout.examples.examples import Examples


_TABLES = "transitions", "paths", "levels", "accuracy", "fragment-tests", "agreement"


def add_options(parser: ArgumentParser) -> None:
    options.add_input(parser, "--positives", f"one group: {options.SEQUENCES}", required=True)
    options.add_input(parser, "--negatives", "the other group", required=True)
    options.add_genome(parser, required=False, excludes=False)
    options.add_strand_from(parser)
    options.add_integer(parser, "--order", "the longest context", Comparison.order)
    options.add_number(
        parser, "--select", "select transitions with a p-value under this", Comparison.select, "P"
    )
    options.add_integer(parser, "--permutations", "shuffles of the groups", Comparison.permutations)
    options.add_input(
        parser, "--motif", "compare paths with its first motif: a file, or iupac:PATTERN"
    )
    group = parser.add_argument_group("accuracy")
    options.add_integer(group, "--folds", "of the cross-validation", Comparison.folds)
    options.add_input(group, "--fold-table", "your own folds: rows of name and fold")
    options.add_groups(group)
    options.add_integer(group, "--trees", "of BART", Comparison.trees)
    options.add_seed(group, markov=False)
    group = parser.add_argument_group("fragments")
    options.add_integer(group, "--fragment", "their length", Comparison.fragment, "BP")
    options.add_integer(group, "--step", "bases between them", Comparison.step, "BP")
    options.add_tracks(group, whose="the genome, or else on the sequences")
    options.add_input(group, "--conserved", "conserved elements, on the same")
    group = parser.add_argument_group("a second data set, such as another species's")
    options.add_input(group, "--other-positives", "FASTA, or intervals")
    options.add_input(group, "--other-negatives", "the same")
    options.add_input(group, "--other-genome", "of those intervals (default: --genome)")
    parser.add_argument("-o", "--output", metavar="DIR", required=True, help="a folder for results")
    options.add_report(parser, has_page=False)


def run(job: Job) -> None:
    from crescout.cli.job import masks_on
    from crescout.formats.fold_table import read_fold_table
    from crescout.formats.tables import write_table
    from crescout.motifs.loading import load_motifs
    from crescout.transitions import tables as reports
    from crescout.transitions.comparison import compare_transitions
    from crescout.transitions.page import transitions_page

    args, folder = job.args, job.outputs.folder(job.args.output)
    if args.other_positives is None:
        job.refuse_unused("--other-positives", "--other-genome")
    if args.fold_table is not None and args.folds != Comparison.folds:
        raise UsageError("--fold-table sets the folds; leave out --folds")
    request = Comparison(**{own.name: getattr(args, own.name) for own in fields(Comparison)})
    paths = {name: job.outputs.stage(folder / f"{name}.tsv") for name in _TABLES}
    fragments, track = (
        job.outputs.stage(folder / n) for n in ("fragments.bed", "consistency.bedGraph")
    )
    report = job.stage_report(os.path.join(args.output, "report.html"))
    motif = None if args.motif is None else load_motifs(args.motif)[0]
    positives, negatives, source = _groups(job)
    study = compare_transitions(
        positives,
        negatives,
        request,
        other=_other_groups(job),
        tracks=source.tracks,
        conserved=None if args.conserved is None else masks_on([args.conserved], source),
        fold_table=None if args.fold_table is None else read_fold_table(args.fold_table),
        groups=job.groups,
        workers=job.workers,
    )
    tables = reports.transition_tables(study, motif)
    for name, path in paths.items():
        write_table(path, tables[name])
    reports.write_fragments(fragments, track, study, source.names, request.step)
    verdict, warnings = (
        reports.transition_sentences(study, motif),
        reports.transition_warnings(study),
    )
    assert report
    report(transitions_page(study, tables, verdict, warnings))
    job.say(verdict, warnings)


def _groups(job: Job) -> tuple[Examples, Examples, SequenceSource]:
    """Return both groups, and what their fragments lie on, with its tracks."""
    from crescout.base.sequences import Sequences
    from crescout.formats.tracks import add_tracks

    tracks, job.args.track = job.args.track, []
    positives, negatives = job.examples(job.args.positives), job.examples(job.args.negatives)
    source: SequenceSource
    if positives.is_placed.all() and negatives.is_placed.all():
        source = job.genome
    else:
        source = job.enter_context(
            Sequences.concatenate([positives.sequences, negatives.sequences])
        )
        if (tracks or job.args.conserved) and len(set(source.names)) < len(source):
            raise UsageError("--track and --conserved need sequences with names of their own")
    for track in tracks:
        add_tracks(source, {track.name: track})
    return positives, negatives, source


def _other_groups(job: Job) -> tuple[Examples, Examples] | None:
    from crescout.examples.examples import load_examples

    args = job.args
    if (args.other_positives is None) != (args.other_negatives is None):
        raise UsageError("--other-positives and --other-negatives go together")
    if args.other_positives is None:
        return None
    if args.other_genome is None:
        return job.examples(args.other_positives), job.examples(args.other_negatives)
    genome = job.open_genome(args.other_genome, ())
    return load_examples(args.other_positives, genome), load_examples(args.other_negatives, genome)


COMMAND = Command(
    "compare-transitions",
    "Find what sets two groups of long sequences apart, by their Markov transitions.",
    "--positives bound.fa --negatives unbound.fa -o out",
    add_options,
    run,
)
