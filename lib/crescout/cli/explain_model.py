"""`explain-model`."""

from argparse import ArgumentParser
from typing import TYPE_CHECKING

from crescout.base.errors import CrescoutError, InputError, UsageError
from crescout.cli import options
from crescout.cli.command import Command
from crescout.explanation.settings import CONTROL_RUNS

if TYPE_CHECKING:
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
    from crescout.cli.inputs.model import model_from_args, optional_genome_for_model
    from crescout.cli.outputs.report import stage_report
    from crescout.examples.loading import open_sequences
    from crescout.explanation import summary
    from crescout.explanation.contribution_files import write_explained
    from crescout.explanation.contributions import explain_regions
    from crescout.explanation.weights import compare_weights, kmer_motifs
    from crescout.formats.meme_files import MemeMotif, write_meme
    from crescout.formats.tables import write_table
    from crescout.model.model import Model

    args = job.args
    if (args.regions is None) != (args.occurrences is None and args.bigwig is None):
        raise UsageError("--regions goes with --occurrences, --bigwig or both")
    if args.importance is None:
        job.refuse_unused("--importance", "--control-runs")
    output = job.outputs.stage(args.output)
    weights = job.outputs.stage_optional(args.weights)
    meme = job.outputs.stage_optional(args.meme)
    bed = job.outputs.stage_optional(args.occurrences)
    bigwig = job.outputs.stage_optional(args.bigwig)
    report = stage_report(job, args.report)
    ranking = job.outputs.stage_optional(args.importance)

    model = model_from_args(job)
    correlations = []
    groups = model.scorer.explain()
    if args.compare is not None:
        correlations = compare_weights(groups, Model.load(args.compare).scorer.explain())
        if not correlations:
            raise CrescoutError(
                "the models share no weights that vary; compare models of one method and motifs"
            )
    facts = summary.model_facts(model) | summary.weight_facts(groups, correlations)
    sections = []
    if ranking:
        from crescout.explanation import importance_page as importance
        from crescout.explanation.importance import feature_importance

        found = feature_importance(model, args.control_runs, seed=args.seed, workers=job.workers)
        write_table(ranking, importance.importance_table(found))
        facts |= importance.importance_facts(found)
        sections = importance.importance_sections(found)
    write_table(output, summary.facts_table(summary.warning_facts(model) | facts))
    if weights:
        write_table(weights, summary.weights_table(groups))
    if meme:
        motifs = [
            MemeMotif(motif.name, motif.frequencies()) for motif in model.scorer.used_motifs()
        ]
        motifs += [MemeMotif(name, frequencies) for name, frequencies in kmer_motifs(groups)]
        write_meme(meme, motifs)
    if args.regions is not None:
        genome = optional_genome_for_model(job, model)
        with open_sequences(args.regions, genome, may_be_empty=True) as chosen:
            if len(set(chosen.source.names)) < len(chosen.source):
                raise InputError(args.regions, "two sequences have one name; give each its own")
            parts = explain_regions(model, chosen.source, chosen.intervals, job.workers)
            motif_names = [motif.name for motif in model.scorer.used_motifs()]
            write_explained(parts, chosen.source, motif_names, bed=bed, bigwig=bigwig)
    if report:
        from crescout.explanation.page import explanation_page

        report.write(explanation_page(model, groups, correlations, sections))


COMMAND = Command(
    name="explain-model",
    summary="Say what a model is, what it learned, and why a region scores as it does.",
    example="--model model.zip --weights weights.tsv --report model.html",
    add_options=add_options,
    run=run,
)
