"""`train-model`."""

from __future__ import annotations

from argparse import ArgumentParser
from typing import TYPE_CHECKING

from crescout.cli import options
from crescout.cli.command import Command

if TYPE_CHECKING:
    from crescout.cli.job import Job


def add_options(parser: ArgumentParser) -> None:
    options.add_training(parser)
    options.add_output(parser, "the model file", is_text=False)


def run(job: Job) -> None:
    from crescout.analyses.training import train

    output, (settings,) = job.outputs.stage(job.args.output), job.methods()
    train(job.dataset(), settings, job.workers).save(output)


COMMAND = Command(
    "train-model",
    "Learn a model from known elements.",
    "--positives peaks.bed --genome genome.fa -o model.zip",
    add_options,
    run,
)
