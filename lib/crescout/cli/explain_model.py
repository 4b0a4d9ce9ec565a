"""`explain-model`."""

from __future__ import annotations

from argparse import ArgumentParser
from typing import TYPE_CHECKING

from crescout.base.errors import CrescoutError, InputError, UsageError
from crescout.cli import options
from crescout.cli.command import Command
from crescout.explanation.settings import CONTROL_RUNS

if TYPE_CHECKING:
    from pathlib import Path

    from crescout.cli.job import Job


def add_options(parser: ArgumentParser) -> None:
    options.add_model(parser)
    options.add_input(parser, "--compare", "another model, to correlate their weights")
    options.add_output(parser, "the summary")
    parser.add_argument("--weights", metavar="FILE", help="also write every weight")
    parser.add_argument("--meme", metavar="FILE", help="also write its motifs, in MEME format")
    group = parser.add_argument_group("which tracks or features matter")
    help = "run Boruta, remove features singly and together, and write the result"
    group.add_argument("--importance", metavar="FILE", help=help)
    help = "with added noise, to count false discoveries"
    options.add_integer(group, "--control-runs", help, CONTROL_RUNS)
    options.add_seed(group, markov=False)
    group = parser.add_argument_group("why some sequences score as they do")
    help = f"such as predictions: {options.SEQUENCES}"
    group.add_argument(
        "--regions", "--sequences", type=options.InputPath, metavar="FILE", help=help
    )
    options.add_genome(group, required=False, excludes=False)
    options.add_tracks(group)
    group.add_argument("--occurrences", metavar="FILE", help="write their motif occurrences as BED")
    group.add_argument("--bigwig", metavar="FILE", help="write what each of their bases adds")
    options.add_report(parser)


def run(job: Job) -> None:
    from crescout.explanation import summary
    from crescout.explanation.weights import compare_weights, kmer_motifs
    from crescout.formats.meme_files import write_meme
    from crescout.formats.tables import write_table
    from crescout.model.model import Model

    args, stage = job.args, job.outputs.stage_optional
    if (args.regions is None) != (args.occurrences is None and args.bigwig is None):
        raise UsageError("--regions goes with --occurrences, --bigwig or both")
    if args.importance is None:
        job.refuse_unused("--importance", "--control-runs")
    output, weights, meme = job.outputs.stage(args.output), stage(args.weights), stage(args.meme)
    bed, bigwig, report = stage(args.occurrences), stage(args.bigwig), job.stage_report()
    model, likenesses = job.model, []
    groups = model.scorer.explain()
    if args.compare is not None:
        likenesses = compare_weights(groups, Model.load(args.compare).scorer.explain())
        if not likenesses:
            raise CrescoutError(
                "the models share no weights that vary; compare models of one method and motifs"
            )
    facts = summary.model_facts(model) | summary.weight_facts(groups, likenesses)
    sections = []
    if ranking := stage(args.importance):
        from crescout.explanation import importance_page as importance
        from crescout.explanation.importance import feature_importance

        found = feature_importance(model, args.control_runs, args.seed, job.workers)
        write_table(ranking, importance.importance_table(found))
        facts, sections = (
            facts | importance.importance_facts(found),
            importance.importance_sections(found),
        )
    write_table(output, summary.facts_table(summary.warning_facts(model) | facts))
    if weights:
        write_table(weights, summary.weights_table(groups))
    if meme:
        motifs = [(motif.name, motif.frequencies()) for motif in model.scorer.used_motifs()]
        write_meme(meme, [(*own, None, None) for own in motifs + kmer_motifs(groups)])
    if args.regions is not None:
        _explain_regions(job, bed, bigwig)
    if report:
        from crescout.explanation.page import explanation_page

        report(explanation_page(model, groups, likenesses, sections))


def _explain_regions(job: Job, bed: Path | None, bigwig: Path | None) -> None:
    from crescout.examples.examples import open_sequences
    from crescout.explanation.contribution_files import write_explained
    from crescout.explanation.contributions import explain_regions

    with open_sequences(job.args.regions, job.genome_if_given, may_be_empty=True) as chosen:
        if len(set(chosen.source.names)) < len(chosen.source):
            raise InputError(job.args.regions, "two sequences have one name; give each its own")
        parts = explain_regions(job.model, chosen.source, chosen.intervals, job.workers)
        motifs = [motif.name for motif in job.model.scorer.used_motifs()]
        write_explained(parts, chosen.source, motifs, bed, bigwig)


COMMAND = Command(
    "explain-model",
    "Say what a model is, what it learned, and why a region scores as it does.",
    "--model model.zip --weights weights.tsv --report model.html",
    add_options,
    run,
)
