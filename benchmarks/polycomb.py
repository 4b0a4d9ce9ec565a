"""The protocol of Bredesen and Rehmsmeier on Kahn's elements: `polycomb.py DATA [REPEATS]`."""

import sys
from functools import partial
from pathlib import Path

import numpy as np

import crescout
from crescout import Dataset, Scheme, Settings, load_motifs
from crescout.base.intervals import Intervals
from crescout.base.sequences import SequenceSource
from crescout.training.auc import Estimate
from crescout.training.screen import screen_sentences

NEGATIVES = ("markov-genome", "markov", "coding", "genomic")
FINDINGS = [
    ("predictor", "predictor, M2003"),
    ("svm-mocca", "predictor"),
    ("rf-mocca", "svm-mocca"),
    ("rf-mocca, three PWMs", "rf-mocca"),
    ("svm-mocca, three PWMs", "svm-mocca"),
]
SHORTEST_FRAME = 900
#: TAA, TAG and TGA, as numbers in base 4.
STOPS = 48, 50, 56
REVERSED_STOPS = 60, 28, 52


def open_frames(genome: SequenceSource) -> Intervals:
    """Return the long stretches without a stop codon. In the fly, nearly all of them code."""
    codes = genome.fetch(genome.whole()).codes.astype(np.int64)
    codons = 16 * codes[:-2] + 4 * codes[1:-1] + codes[2:]
    parts = []
    for stops in (STOPS, REVERSED_STOPS):
        for frame in range(3):
            is_end = np.isin(codons[frame::3], stops) | (codes[frame:-2:3] > 3)
            ends = frame + 3 * np.flatnonzero(is_end)
            parts.append(Intervals.of(0, ends[:-1] + 3, ends[1:])[np.diff(ends) > SHORTEST_FRAME])
    return Intervals.concatenate(parts)


def methods(data: Path) -> dict[str, Settings]:
    """Return the settings of each row of the table."""
    jaspar = data / "motifs/JASPAR2024_CORE_insects_non-redundant_pfms_transfac.txt.gz"
    pwms = load_motifs(jaspar, names=["pho", "Trl", "z"])
    published = partial(Settings, motifs=load_motifs("M2019"), background="published")
    rows = {"kmer-motif": published("kmer-motif", motifs=())}
    for method in ("rf-mocca", "svm-mocca"):
        rows[method] = published(method)
        rows[f"{method}, three PWMs"] = published(method, motifs=pwms, motif_rate=1)
    for method in ("predictor", "dummy-predictor", "epipredictor"):
        rows[method] = published(method)
    rows["predictor, M2003"] = published("predictor", motifs=load_motifs("M2003"))
    for learner in ("svm", "forest"):
        rows[f"{learner}(nOcc)"] = published("custom", features="nOcc", learner=learner)
        rows[f"{learner}(spectrum:4)"] = published(
            "custom", motifs=(), features="spectrum:4", learner=learner
        )
    return rows


def main(data: Path, repeats: int) -> None:
    with crescout.open_genome(data / "fly/dm3_chr2R.fa.gz") as genome:
        positives = crescout.load_examples(data / "pre/KahnPcG.fa.gz", genome)
        dataset = Dataset.assemble(positives, [], genome, coding=open_frames(genome))
        rows = methods(data)
        result = crescout.cross_validate(
            dataset, [*rows.values()], Scheme("holdout", repeats=repeats)
        )
        base = [Settings("predictor", load_motifs("M2003"), background=("markov", "markov-genome"))]
        trials = crescout.motif_screen(base, load_motifs("iupac:GTGT"))
        screen = crescout.cross_validate(dataset, base, Scheme(repeats=4), trials=trials)

    print("| Method |", " | ".join(NEGATIVES), "|\n|---|" + "---|" * len(NEGATIVES))
    accuracies, differences = crescout.accuracies(result)
    row_of = dict(zip(result.held_out(), rows, strict=True))
    pr_aucs = {(row_of[row.method], row.negatives): row.pr_auc.mean for row in accuracies}
    for name in rows:
        print(f"| {name} |", " | ".join(f"{pr_aucs[name, kind]:.2f}" for kind in NEGATIVES), "|")
    gains = {
        (row_of[row.method], row_of[row.baseline], row.negatives): row.pr_auc for row in differences
    }

    def gain(better: str, worse: str, negatives: str) -> str:
        if (better, worse, negatives) in gains:
            difference: Estimate = gains[better, worse, negatives]
            mean = difference.mean
        else:
            difference = gains[worse, better, negatives]
            mean = -difference.mean
        star = "*" if difference.p_value < 0.05 else ""
        return f"{mean:+.2f}{star}"

    for pair in FINDINGS:
        print(f"| {' minus '.join(pair)} |", " | ".join(gain(*pair, n) for n in NEGATIVES), "|")
    print(*screen_sentences(crescout.trial_accuracies(screen)))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 20)
