"""rf-mocca's average precision beside MOCCA's, on the same sequences: `forest.py DATA MOCCA`."""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from mocca_peer import NEGATIVES, RF_MOCCA, on_classes
from sklearn.metrics import average_precision_score
from timing import run_once

from crescout import Dataset, Settings, load_examples, load_motifs, train
from crescout.formats.inputs import read_bytes


def unpacked(name: str, path: Path) -> str:
    """MOCCA reads plain FASTA only."""
    Path(name).write_bytes(read_bytes(path))
    return name


def both_scores(mocca: str, training: list[Path], tested: Path) -> list:
    positives, *negatives = [load_examples(path, None) for path in training]
    window = int(positives.sequences.lengths[0])
    patterns = load_motifs("M2019")
    model = train(Dataset.assemble(positives, negatives), Settings("rf-mocca", patterns))
    ours = model.scanner().best_scores(load_examples(unpacked("test.fa", tested), None).sequences)
    start = [
        mocca,
        *(w for m in patterns for w in ("-motif:IUPAC", m.name, m.pattern, m.mismatches)),
    ]
    files = [unpacked(f"{index}.fa", path) for index, path in enumerate(training)]
    test = "-validate:FASTA", "test.fa", 1, "-validate:outSCTable", "scores.tsv"
    run_once([*on_classes(start, RF_MOCCA, window, files), *test])
    return [np.loadtxt("scores.tsv", skiprows=1, usecols=0), ours]


def report(title: str, labels: np.ndarray, scores: list) -> None:
    pr_aucs = (f"{average_precision_score(labels, of_program):.3f}" for of_program in scores)
    print(f"| {title} | {labels.mean():.2f} | {' | '.join(pr_aucs)} |", flush=True)


def main(data: Path, mocca: str) -> None:
    print("| Test | Chance | MOCCA | crescout |\n|---|---|---|---|")
    training = [data / f"parity/train.{name}.gz" for name in ("pre.fa", *NEGATIVES)]
    scores = both_scores(mocca, training, data / "parity/test.fa.gz")
    kinds = np.array([n.rpartition("_")[0] for n in load_examples("test.fa", None).sequences.names])
    for kind in ("dummy_genomic", "dummy_pre", "genomic"):
        rows = np.isin(kinds, ["pre", kind])
        report(
            f"parity, against {kind}",
            kinds[rows] == "pre",
            [of_program[rows] for of_program in scores],
        )


if __name__ == "__main__":
    arguments = Path(sys.argv[1]).resolve(), os.path.abspath(sys.argv[2])
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(*arguments)
