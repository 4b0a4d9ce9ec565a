"""Accuracy and training time: `accuracy.py DATA SUITE [OPTIONS OF train-model]`.

A suite is human, human-150, gue, sequences, or one task of the last. See docs/benchmarks.md.
"""

import os
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import tasks
from default_calls import FEW
from timing import run_once, use_this_environment

import crescout
from crescout.methods.kmer_motif_net.scorer import KmerMotifNetScorer

SUITES = {
    "human": tasks.human,
    "human-150": partial(tasks.human, n_known=FEW),
    "gue": tasks.gue,
    "sequences": tasks.sequences,
    **{name: partial(tasks.sequences, names=(name,)) for name in tasks.SEQUENCE_TASKS},
}


def measure(task: tasks.Task, options: tuple[str, ...]) -> tuple[float, ...]:
    """Return the accuracy without the model's network and with it, and training's CPU seconds."""
    path = Path("model.zip")
    seconds = run_once(["train-model", *task.examples, *options, "-o", path]).cpu_seconds
    accuracy = task.judge(path)
    model = crescout.Model.load(path)
    if not (isinstance(model.scorer, KmerMotifNetScorer) and model.scorer.refinement):
        return accuracy, accuracy, seconds
    replace(model, scorer=model.scorer.linear).save(path)
    return task.judge(path), accuracy, seconds


def print_row(name: str, figures: tuple[float, ...]) -> None:
    print("| {} | {:.3f} | {:.3f} | {:.0f} |".format(name, *figures), flush=True)


def main(folder: str, suite: str, *options: str) -> None:
    data = Path(folder).resolve()
    use_this_environment()
    print("| Task | Without a network | Whole | CPU seconds |\n|---|---|---|---|")
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for task in SUITES[suite](data):
            rows.append(measure(task, options))
            print_row(task.name, rows[-1])
    print_row("mean", np.mean(rows, axis=0))


if __name__ == "__main__":
    main(*sys.argv[1:])
