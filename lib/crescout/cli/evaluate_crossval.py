"""`evaluate-crossval`."""

from argparse import ArgumentParser
from typing import TYPE_CHECKING

from crescout.base.errors import UsageError
from crescout.cli import options, training_options
from crescout.cli.command import Command
from crescout.training.settings import SCHEMES, SCREEN_CONTROLS, Scheme

if TYPE_CHECKING:
    from pathlib import Path

    from crescout.cli.job import Job
    from crescout.cli.outputs.report import StagedReport
    from crescout.training.values.crossval import ValueValidation


def add_options(parser: ArgumentParser) -> None:
    training_options.add_training(parser, many=True)
    options.add_measured_values(parser)
    group = parser.add_argument_group("splits")
    group.add_argument(
        "--scheme",
        choices=SCHEMES,
        default=Scheme.name,
        help="holdout is the papers' repeated hold-out; reversed trains on one fold and tests the "
        "rest (default: %(default)s)",
    )
    options.add_integer(group, "--folds", "default: 5, or 10 if reversed")
    options.add_integer(group, "--repeats", "default: 1 for kfold, 50 for holdout")
    group.add_argument(
        "--ratio",
        type=options.number,
        metavar="N",
        help="negatives per positive at which PR AUC is stated (default: 100 for holdout; else as "
        "in --negatives, or 10)",
    )
    options.add_integer(group, "--train-size", "positives per holdout (default: up to 110)")
    options.add_integer(group, "--test-size", "positives per holdout (default: up to 50)")
    options.add_input(group, "--fold-table", "your own folds: rows of name and fold")
    help = "test on these instead, without any that overlap the training set"
    options.add_input(group, "--test-positives", help)
    options.add_inputs(group, "--test-negatives", "and on these (default: a part of the others)")
    group = parser.add_argument_group("what if")
    options.add_inputs(group, "--screen", "add each of these motifs in turn; given as --motifs are")
    options.add_values(
        group, "--screen-names", "NAME", "take only these from the files of --screen"
    )
    help = "random motifs to add beside them, per length"
    options.add_integer(group, "--controls", help, SCREEN_CONTROLS)
    options.add_values(
        group, "--learning-curve", "N", "also train on this many positives", type=int
    )
    options.add_output(parser, "the table of accuracies")
    parser.add_argument(
        "--scores", metavar="FILE", help="also write each sequence's score and fold"
    )
    options.add_report(parser)


def run(job: Job) -> None:
    from crescout.cli.inputs.dataset import dataset_maker_from_args
    from crescout.cli.inputs.examples import training_loader_from_args
    from crescout.cli.inputs.methods import methods_from_args
    from crescout.cli.outputs.report import stage_report
    from crescout.formats.fold_table import read_fold_table
    from crescout.formats.tables import write_table
    from crescout.motifs.loading import load_motifs
    from crescout.training.baselines import crossval_sentences, crossval_warnings
    from crescout.training.crossval import cross_validate
    from crescout.training.metrics import accuracies, trial_accuracies
    from crescout.training.screen import screen_sentences
    from crescout.training.tables import accuracy_table, fold_scores_table
    from crescout.training.trials import learning_curve, motif_screen

    args = job.args
    if not args.screen:
        job.refuse_unused("--screen", "--screen-names", "--controls")
    if args.values is not None:
        job.refuse_with("--values", "--screen", "--learning-curve", "--test-negatives")
    output = job.outputs.stage(args.output)
    scores = job.outputs.stage_optional(args.scores)
    scheme = Scheme(
        name=args.scheme,
        folds=args.folds,
        repeats=args.repeats,
        ratio=args.ratio,
        train_size=args.train_size,
        test_size=args.test_size,
    )
    report = stage_report(job, args.report)
    methods = methods_from_args(job)
    fold_table = None if args.fold_table is None else read_fold_table(args.fold_table)
    names = options.split_values(args.screen_names)
    candidates = load_motifs(*args.screen, names=names, seed=args.seed)
    trials = motif_screen(methods, candidates, args.controls)
    trials += learning_curve(methods, args.learning_curve)
    if args.test_negatives and args.test_positives is None:
        raise UsageError("--test-negatives needs --test-positives")

    loader = training_loader_from_args(job, methods)
    positives = loader.load(args.positives, args.values)
    negatives = loader.load_each(args.negatives)
    maker = dataset_maker_from_args(job, loader.genome, args.groups)
    data = maker.make(positives, negatives)
    test_set = None
    if args.test_positives is not None:
        test_set = maker.make(
            loader.load(args.test_positives, args.values), loader.load_each(args.test_negatives)
        )

    if args.values is not None:
        from crescout.training.values.crossval import cross_validate_values

        validation = cross_validate_values(data, methods, scheme, fold_table, job.workers, test_set)
        _write_values(job, validation, output=output, scores=scores, report=report)
        return

    result = cross_validate(
        data,
        methods,
        scheme,
        fold_table=fold_table,
        workers=job.workers,
        trials=trials,
        test_set=test_set,
    )

    of_methods, differences = accuracies(result)
    of_trials = trial_accuracies(result)
    write_table(output, accuracy_table(of_methods + differences + of_trials))
    held_out = result.held_out()
    job.say(crossval_sentences(held_out) + screen_sentences(of_trials), crossval_warnings(held_out))
    if scores:
        write_table(scores, fold_scores_table(result))
    if report:
        from crescout.training.page import crossval_page

        report.write(crossval_page(result, of_methods + differences, of_trials))


def _write_values(
    job: Job, result: ValueValidation, *, output: Path, scores: Path | None, report: StagedReport
) -> None:
    from crescout.formats.tables import write_table

    write_table(output, result.to_polars())
    job.say(result.sentences(), result.warnings())
    if scores:
        write_table(scores, result.scores_table())
    if report:
        from crescout.training.values.page import validation_page

        report.write(validation_page(result))


COMMAND = Command(
    name="evaluate-crossval",
    summary="Measure and compare methods on sequences that they did not see.",
    example="--positives peaks.bed --genome genome.fa --method kmer-motif svm-mocca",
    add_options=add_options,
    run=run,
)
