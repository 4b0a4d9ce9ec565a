"""`compare-transitions`."""

import os
from argparse import ArgumentParser
from typing import TYPE_CHECKING

from crescout.base.errors import UsageError
from crescout.cli import options
from crescout.cli.command import Command
from crescout.transitions.settings import Comparison

if TYPE_CHECKING:
    from crescout.cli.job import Job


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
    from crescout.cli.inputs.dataset import optional_groups
    from crescout.cli.inputs.examples import ExampleLoader, promoter_mark_from_args
    from crescout.cli.inputs.genome import covered_bases, optional_genome
    from crescout.cli.inputs.transitions import (
        comparison_from_args,
        fragment_source_from_args,
        other_groups_from_args,
    )
    from crescout.cli.outputs.report import stage_report
    from crescout.formats.fold_table import read_fold_table
    from crescout.formats.tables import write_table
    from crescout.motifs.loading import load_motifs
    from crescout.transitions.comparison import compare_transitions
    from crescout.transitions.page import transitions_page
    from crescout.transitions.tables import (
        transition_sentences,
        transition_tables,
        transition_warnings,
        write_fragments,
    )

    args = job.args
    if job.is_same_file("--positives", "--negatives"):
        raise UsageError("--positives and --negatives are the same file; give two different groups")
    folder = job.outputs.folder(args.output)
    if args.other_positives is None:
        job.refuse_unused("--other-positives", "--other-genome")
    comparison = comparison_from_args(args)
    table_paths = {name: job.outputs.stage(folder / f"{name}.tsv") for name in _TABLES}
    fragments = job.outputs.stage(folder / "fragments.bed")
    track = job.outputs.stage(folder / "consistency.bedGraph")
    report = stage_report(job, os.path.join(args.output, "report.html"))

    motif = None if args.motif is None else load_motifs(args.motif)[0]
    genome = optional_genome(job, args.genome)
    loader = ExampleLoader(genome, promoter_mark_from_args(job, genome))
    positives = loader.load(args.positives)
    negatives = loader.load(args.negatives)
    source = fragment_source_from_args(job, genome, positives, negatives)
    study = compare_transitions(
        positives,
        negatives,
        comparison,
        other=other_groups_from_args(job, loader),
        tracks=source.tracks,
        conserved=None if args.conserved is None else covered_bases([args.conserved], source),
        fold_table=None if args.fold_table is None else read_fold_table(args.fold_table),
        groups=optional_groups(args.groups),
        workers=job.workers,
    )

    tables = transition_tables(study, motif)
    for name, path in table_paths.items():
        write_table(path, tables[name])
    write_fragments(fragments, track, study, chromosomes=source.names, step=comparison.step)
    verdict = transition_sentences(study, motif)
    warnings = transition_warnings(study)
    report.write(transitions_page(study, tables, verdict, warnings))
    job.say(verdict, warnings)


COMMAND = Command(
    name="compare-transitions",
    summary="Find what sets two groups of long sequences apart, by their Markov transitions.",
    example="--positives bound.fa --negatives unbound.fa -o out",
    add_options=add_options,
    run=run,
)
