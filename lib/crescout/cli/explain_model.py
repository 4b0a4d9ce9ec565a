"""`explain-model`."""

from argparse import ArgumentParser
from typing import TYPE_CHECKING

from crescout.base.errors import CrescoutError, InputError, UsageError
from crescout.cli import options
from crescout.cli.command import Command
from crescout.explanation.settings import CONTROL_RUNS

if TYPE_CHECKING:
    from collections.abc import Iterable
    from pathlib import Path

    from crescout.cli.job import Job
    from crescout.model.model import Model
    from crescout.prediction.sites.named import NamedMotif
    from crescout.reports.html import Section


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
    group.add_argument("--occurrences", metavar="FILE", help="write their binding sites as BED")
    group.add_argument("--bigwig", metavar="FILE", help="write what each of their bases adds")
    options.add_known_motifs(parser)
    options.add_report(parser)


def run(job: Job) -> None:
    from crescout.cli.inputs.known_motifs import known_motifs_from_args
    from crescout.cli.inputs.model import model_from_args
    from crescout.cli.outputs.report import stage_report
    from crescout.explanation import summary
    from crescout.explanation.verdict import learned_sentences, trust_sentences
    from crescout.explanation.weights import compare_weights, kmer_motifs
    from crescout.formats.meme_files import MemeMotif, write_meme
    from crescout.formats.tables import write_table
    from crescout.model.model import Model
    from crescout.prediction.sites.named import name_motifs
    from crescout.prediction.verdict import all_warnings

    args = job.args
    if args.regions is None:
        job.refuse_unused("--regions", "--occurrences", "--bigwig")
    elif not (args.occurrences or args.bigwig or args.report or args.figures):
        raise UsageError("--regions goes with --occurrences, --bigwig, --report or --figures")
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
    motifs = name_motifs(model, known_motifs_from_args(args))
    correlations = []
    groups = model.scorer.explain()
    if args.compare is not None:
        correlations = compare_weights(groups, Model.load(args.compare).scorer.explain())
        if not correlations:
            raise CrescoutError(
                "the models share no weights that vary; compare models of one method and motifs"
            )
    facts = summary.model_facts(model) | summary.motif_facts(motifs)
    facts |= summary.weight_facts(groups, correlations)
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
        matrices = [(motif.name, motif.frequencies()) for motif in model.scorer.used_motifs()]
        write_meme(meme, [MemeMotif(*named) for named in (*matrices, *kmer_motifs(groups))])
    if args.regions is not None:
        sections += _explain_regions(job, model, motifs, bed=bed, bigwig=bigwig, draws=bool(report))
    if report:
        from crescout.explanation.page import explanation_page

        report.write(explanation_page(model, groups, correlations, motifs, sections))
    job.say(learned_sentences(model, groups, motifs) + trust_sentences(model), all_warnings(model))


def _explain_regions(
    job: Job,
    model: Model,
    motifs: list[NamedMotif],
    *,
    bed: Path | None,
    bigwig: Path | None,
    draws: bool,
) -> list[Section]:
    """Write the sites and the contributions of `--regions`, and return their part of the report."""
    from crescout.cli.inputs.model import optional_genome_for_model
    from crescout.examples.loading import open_sequences
    from crescout.explanation.contribution_files import write_contributions, write_sites
    from crescout.explanation.contributions import Explained, explain_regions, occurrences_in
    from crescout.prediction.sites.mapping import find_sites

    path, genome = job.args.regions, optional_genome_for_model(job, model)
    chosen = job.enter_context(open_sequences(path, genome, may_be_empty=True))
    source, regions = chosen.source, chosen.intervals
    if len(set(source.names)) < len(source):
        raise InputError(path, "two sequences have one name; give each its own")
    parts: Iterable[Explained] = explain_regions(model, source, regions, job.workers)
    if bed or draws:
        if model.scorer.motif_weights() is None:
            parts = list(parts)
            sites = occurrences_in(model, source, parts)
        else:
            sites = find_sites(model, source, regions, motifs, job.workers)
    if bed:
        write_sites(bed, sites)
    if bigwig:
        write_contributions(bigwig, parts, source)
    if not (draws and len(regions)):
        return []
    from crescout.explanation.page import regions_section

    return [regions_section(model.scanner(job.workers), source, regions, chosen.names, sites)]


COMMAND = Command(
    name="explain-model",
    summary="Say what a model is, what it learned, and why a region scores as it does.",
    example="--model model.zip --weights weights.tsv --report model.html",
    add_options=add_options,
    run=run,
)
