"""`predict-regulon`."""

from __future__ import annotations

from argparse import ArgumentParser
from typing import TYPE_CHECKING

from crescout.base.errors import InputError, UsageError, quoted
from crescout.cli import options
from crescout.cli.command import Command
from crescout.regulons.settings import OPERON_GAP, REGULON_METHODS

if TYPE_CHECKING:
    from crescout.cli.job import Job


def add_options(parser: ArgumentParser) -> None:
    options.add_genome(parser, required=True, excludes=False)
    parser.add_argument("--linear", action="store_true", help="its sequences are not circles")
    group = parser.add_argument_group("units")
    help = "transcription units as BED with strands, or genes as GFF3, GTF or GenBank"
    options.add_input(group, "--units", help, required=True)
    options.add_input(group, "--operons", "rows of an operon and its genes; --units are then genes")
    help = "without that, genes this close are one unit; -1 joins none"
    options.add_integer(group, "--operon-gap", help, OPERON_GAP, "BP")
    options.add_input(
        group, "--annotation", "names the genes in BED units: GFF3, GTF, GenBank or BED"
    )
    group = parser.add_argument_group("targets")
    help = "names of units or genes, or rows of a regulator and a target"
    options.add_input(group, "--targets", help, required=True)
    options.add_input(group, "--non-targets", "those known not to be, in the same form")
    options.add_words(group, "--regulators", "NAME", "only these of the table")
    help = "true target units, known or not; gives each new unit a precision"
    options.add_number(group, "--expected-targets", help, unit="N")
    group = parser.add_argument_group("method")
    help = "weighted, the default, has four views; two-view is the paper's"
    group.add_argument("--method", choices=REGULON_METHODS, default=REGULON_METHODS[0], help=help)
    options.add_inputs(group, "--motifs", f"use these, and discover none: {options.MOTIFS}")
    options.add_seed(group, markov=False)
    options.add_output(parser, "the ranked units")
    help = "also write the genes of new targets, each with its operon, for enrich-terms"
    parser.add_argument("--gene-list", metavar="FILE", help=help)
    parser.add_argument("--accuracy", metavar="FILE", help="also write each method's accuracy")
    options.add_report(parser)


def run(job: Job) -> None:
    from crescout.formats.annotation import read_annotation
    from crescout.formats.regulons import read_operons
    from crescout.formats.tables import write_table
    from crescout.motifs.loading import load_motifs
    from crescout.regulons import tables as reports
    from crescout.regulons.operons import make_units
    from crescout.regulons.ranking import predict_regulons

    args, stage = job.args, job.outputs.stage_optional
    if args.operons is not None and args.operon_gap != OPERON_GAP:
        raise UsageError("--operons sets the units; leave out --operon-gap")
    output, genes, accuracy = (
        job.outputs.stage(args.output),
        stage(args.gene_list),
        stage(args.accuracy),
    )
    report, (targets, non_targets) = job.stage_report(), _targets(job)
    units = make_units(
        job.genome,
        read_annotation(args.units),
        None if args.operons is None else read_operons(args.operons),
        None if args.annotation is None else job.annotation,
        gap=args.operon_gap,
        is_circular=not args.linear,
    )
    regulons = predict_regulons(
        units,
        targets,
        non_targets,
        method=args.method,
        motifs=load_motifs(*args.motifs, seed=args.seed),
        expected_targets=args.expected_targets,
        seed=args.seed,
        workers=job.workers,
    )
    ranking = reports.ranking_table(units, regulons)
    write_table(output, ranking)
    if genes:
        write_table(genes, reports.new_genes(units, regulons))
    areas = reports.accuracy_table(regulons)
    if accuracy:
        write_table(accuracy, areas)
    verdict = [reports.regulon_sentence(own, args.method) for own in regulons]
    warnings = reports.regulon_warnings(regulons)
    if report:
        from crescout.regulons.page import regulon_page

        report(regulon_page(regulons, ranking, areas, verdict, warnings))
    job.say(verdict, warnings)


def _targets(job: Job) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    from crescout.formats.regulons import read_targets
    from crescout.genes.names import NameIndex

    args = job.args
    targets = read_targets(args.targets)
    if chosen := options.split_words(args.regulators):
        names = list(targets)
        index = NameIndex((name, number) for number, name in enumerate(names))
        if lost := [name for name in chosen if index.find(name) is None]:
            raise InputError(
                args.targets, f"has no regulator {quoted(lost[0])}; check its spelling"
            )
        targets = {
            names[n]: targets[names[n]] for name in chosen if (n := index.find(name)) is not None
        }
    if len(targets) > 1 and (args.expected_targets or args.motifs):
        raise UsageError(
            "--motifs and --expected-targets are of one regulator; choose it with --regulators"
        )
    non_targets = {} if args.non_targets is None else read_targets(args.non_targets)
    if len(targets) == len(non_targets) == 1:  # lists are named after their files
        return targets, dict(zip(targets, non_targets.values(), strict=True))
    if non_targets and not non_targets.keys() & targets.keys():
        raise InputError(
            args.non_targets, "names none of the regulators; give rows of regulator and target"
        )
    return targets, non_targets


COMMAND = Command(
    "predict-regulon",
    "Rank a bacterium's transcription units as targets of a regulator.",
    "--genome genome.fa --units genes.gff --targets known.txt --report regulon.html -o ranked.tsv",
    add_options,
    run,
)
