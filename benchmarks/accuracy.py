"""Average precision on the tasks: `accuracy.py DATA [TASK]... [OPTIONS OF train-model]`.

Each task trains on its training files alone. See docs/benchmarks.md.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score
from timing import run_once, use_this_environment

TASKS = ("pre", "boundary", "enhancer", "nfe2")


def test_scores(task: Path, options: list[str], scratch: Path) -> list[np.ndarray]:
    """Return the scores of a task's test positives and negatives."""
    model, table = scratch / "model.zip", scratch / "scores.tsv"
    examples = "--positives", task / "train.pos.fa.gz", "--negatives", task / "train.neg.fa.gz"
    run_once(["train-model", *examples, *options, "-o", model])
    scores = []
    for name in ("test.pos.fa.gz", "test.neg.fa.gz"):
        run_once(["score-sequences", "--model", model, "--sequences", task / name, "-o", table])
        scores.append(np.loadtxt(table, delimiter="\t", skiprows=1, usecols=1))
    return scores


def main(data: str, *arguments: str) -> None:
    tasks = [argument for argument in arguments if argument in TASKS]
    options = [argument for argument in arguments if argument not in TASKS]
    use_this_environment()
    print("| Task | Chance | Average precision |\n|---|---|---|")
    for task in tasks or TASKS:
        with tempfile.TemporaryDirectory() as scratch:
            positives, negatives = test_scores(Path(data, "tasks", task), options, Path(scratch))
        labels = np.arange(len(positives) + len(negatives)) < len(positives)
        precision = average_precision_score(labels, np.append(positives, negatives))
        print(f"| {task} | {labels.mean():.2f} | {precision:.3f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
