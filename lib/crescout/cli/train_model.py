"""`train-model`."""

from __future__ import annotations

from argparse import ArgumentParser
from typing import TYPE_CHECKING

from crescout.cli import options, training_options
from crescout.cli.command import Command

if TYPE_CHECKING:
    from crescout.cli.job import Job


def add_options(parser: ArgumentParser) -> None:
    training_options.add_training(parser)
    options.add_output(parser, "the model file", is_text=False)
    options.add_report(parser)


def run(job: Job) -> None:
    from crescout.training.baselines import accuracy_sentence
    from crescout.training.train import train

    output, (settings,) = job.outputs.stage(job.args.output), job.methods
    report = job.stage_report()
    model = train(job.dataset(), settings, job.workers)
    model.save(output)
    if report:
        from crescout.prediction.page import model_page

        report(model_page(model))
    job.say([accuracy_sentence(model.training.held_out)])


COMMAND = Command(
    "train-model",
    "Learn a model from known elements.",
    "--positives peaks.bed --genome genome.fa -o model.zip",
    add_options,
    run,
)
