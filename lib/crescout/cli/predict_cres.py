"""`predict-cres`."""

from __future__ import annotations

import os
from argparse import ArgumentParser
from dataclasses import replace
from typing import TYPE_CHECKING

from crescout.base.errors import UsageError, require_range
from crescout.cli import options, training_options
from crescout.cli.command import Command

if TYPE_CHECKING:
    from pathlib import Path

    from crescout.cli.job import Job
    from crescout.formats.regions import Regions


_FILES = "model.zip", "predictions.bed", "cores.bed", "scores.bw"
_GENE_FILES = "targets.tsv", "genes.txt"
_CONFIDENT_FILE = "high-confidence.bed"
_TERMS_ADVICE = (
    "To learn what their genes do, give enrich-terms the predictions as --regions, with the "
    "--annotation. A plain list of their genes would favour long genes."
)


def add_options(parser: ArgumentParser) -> None:
    training_options.add_training(parser, needs_genome=True)
    options.add_input(parser, "--target-genome", "scan this genome, after training on --genome")
    options.add_inputs(parser, "--target-exclude", "the blacklist of --target-genome")
    options.add_tracks(parser, "--target-track", "the scanned genome, if not as in training")
    options.add_search_space(parser)
    options.add_soft_masked(parser)
    options.add_max_masked(parser)
    options.add_goal(parser)
    options.add_overlap_conditions(parser.add_argument_group(_CONFIDENT_FILE))
    parser.add_argument("-o", "--output", metavar="DIR", required=True, help="a folder for results")
    options.add_report(parser, has_page=False)


def run(job: Job) -> None:
    from crescout.cli.job import masks_on, read_sets
    from crescout.model.track_levels import check_tracks
    from crescout.prediction.calibration import calibrate
    from crescout.prediction.cores import find_cores
    from crescout.prediction.files import score_track, write_predictions
    from crescout.prediction.page import predictions_page
    from crescout.prediction.predictions import scan
    from crescout.prediction.search_space import SearchSpace
    from crescout.prediction.support import measure_support
    from crescout.training.train import train

    args, workers = job.args, job.workers
    if args.target_exclude and args.target_genome is None:
        raise UsageError("--target-exclude needs --target-genome; for --genome, use --exclude")
    if not (args.require or args.any):
        job.refuse_unused("--require or --any", "--extend")
    (settings,), goal, paths = job.methods, job.goal(), _stage(job)
    report = job.stage_report(os.path.join(args.output, "report.html"))
    required, alternatives = read_sets(args.require), read_sets(args.any)
    # The annotation, like the chosen regions, is of the genome that is scanned.
    if args.target_genome is None and not args.target_track:
        space = job.search_space(job.genome, job.excluded)
    else:
        target = job.open_genome(args.target_genome or args.genome, args.target_track)
        if set(target.tracks) != set(job.genome.tracks):
            raise UsageError("--target-track needs the same names as --track; give each of them")
        blacklist = args.target_exclude if args.target_genome else args.exclude
        space = job.search_space(target, masks_on(blacklist, target))
    for regions in (
        *required,
        *alternatives,
        *([job.annotation.source] if args.annotation else []),
    ):
        regions.renumbered(space.genome.names, "the scanned genome")  # a mismatch fails now

    require_range("--max-masked", args.max_masked, 0, 1)
    is_masked = args.soft_masked or args.max_masked is not None
    model = train(job.dataset(is_annotated=args.target_genome is None), settings, workers)
    check_tracks(model, space.genome)
    if args.target_genome is not None and goal.is_default:
        own_space = SearchSpace.of(job.genome, excluded=job.excluded)
        model = calibrate(model, own_space, workers=workers)
    model = calibrate(model, space, goal, workers=workers)
    model.save(paths["model.zip"])
    with score_track(paths["scores.bw"], space) as on_tile:
        found = scan(
            model,
            space,
            soft_masked=is_masked,
            max_masked=args.max_masked,
            on_tile=on_tile,
            workers=workers,
        )
    write_predictions(paths["predictions.bed"], found, space.genome)
    cores = find_cores(
        model, space, found.regions, found.names, soft_masked=is_masked, workers=workers
    )
    write_predictions(paths["cores.bed"], cores, space.genome)
    _relate(job, paths, required, alternatives)
    supports = measure_support(
        model,
        found,
        space,
        required=required,
        alternatives=alternatives,
        extend=args.extend,
        seed=args.seed,
        workers=workers,
    )
    page = predictions_page(
        model, found, space, job.annotation if args.annotation else None, supports
    )
    if args.annotation and len(found):
        page = replace(page, verdict=[*page.verdict, _TERMS_ADVICE])
    assert report
    report(page)
    job.say(page.verdict, page.warnings)


def _stage(job: Job) -> dict[str, Path]:
    """Return where to write each file that this run makes."""
    args, folder = job.args, job.outputs.folder(job.args.output)
    names = [*_FILES, *(_GENE_FILES if args.annotation else ())]
    names += [_CONFIDENT_FILE] if args.require or args.any else []
    for name in (*_GENE_FILES, _CONFIDENT_FILE):
        if name not in names and (folder / name).exists():
            problem = "is from another run, and would not match the new predictions"
            raise UsageError(f"{folder / name} {problem}; remove it, or choose another folder")
    return {name: job.outputs.stage(folder / name) for name in names}


def _relate(
    job: Job, paths: dict[str, Path], required: list[Regions], alternatives: list[Regions]
) -> None:
    """Relate the predictions to the genes and to the other sets."""
    if len(paths) == len(_FILES):
        return
    from crescout.formats.regions import parse_regions
    from crescout.formats.tables import write_rows, write_table
    from crescout.genes.overlaps import OverlapFilter
    from crescout.genes.tables import gene_list, targets_table
    from crescout.genes.targets import assign_targets

    content = paths["predictions.bed"].read_bytes()
    regions = parse_regions("predictions.bed", content, may_be_empty=True)
    if job.args.annotation:
        table = targets_table(regions, job.annotation, assign_targets(regions, job.annotation))
        write_table(paths["targets.tsv"], table)
        write_table(paths["genes.txt"], gene_list(table), header=False)
    if required or alternatives:
        result = OverlapFilter(
            regions, required=required, alternatives=alternatives, extend=job.args.extend
        )
        write_rows(paths[_CONFIDENT_FILE], *regions.as_written(result.is_kept))


COMMAND = Command(
    "predict-cres",
    "Go from known elements to predictions in one step. Start here.",
    "--positives peaks.bed --genome genome.fa --annotation genes.gtf -o out",
    add_options,
    run,
)
