"""The accuracy benchmark's tasks: what each trains on, and how it judges a model.

Files are written to the current folder.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
import pyBigWig
from default_calls import HUMAN_SETS
from scipy.signal import find_peaks
from sklearn.metrics import average_precision_score, matthews_corrcoef
from timing import run_once

from crescout.base.arrays import Floats, Ints, evenly_spaced

SEQUENCE_TASKS = "pre", "boundary", "enhancer", "nfe2"
#: A candidate is a maximum of the score, this far from any better one, and right if this near to a
#: summit. So many are ranked for each summit.
_APART, _NEAR, _CANDIDATES_PER_SUMMIT = 200, 100, 30
_STEP = 10


@dataclass(frozen=True)
class Task:
    name: str
    #: The options of train-model that give the examples.
    examples: list[object]
    #: From a model's file to its accuracy on the test data.
    judge: Callable[[Path], float]


def human(data: Path, n_known: int | None = None) -> Iterator[Task]:
    """Train on the peaks of chr20, and look for the summits of chrX."""
    for name in HUMAN_SETS:
        peaks = pl.read_csv(
            data / f"human/chip/{name}.narrowPeak.gz",
            separator="\t",
            has_header=False,
            new_columns=["chrom", "start", "end", *"abcdef", "summit"],
            infer_schema_length=None,
        ).sort("start")
        known = peaks.filter(chrom="chr20")
        known = known[evenly_spaced(len(known), n_known or len(known))]
        known.write_csv("known.narrowPeak", separator="\t", include_header=False)
        tested = peaks.filter(chrom="chrX")
        summits = np.sort(tested["start"] + tested["summit"])
        yield Task(
            name=name.partition(".")[2],
            examples=[
                "--positives",
                "known.narrowPeak",
                "--genome",
                data / "human/hg19_chr20.fa.gz",
            ],
            judge=partial(_summit_precision, data / "human/hg19_chrX_70Mb.fa.gz", summits),
        )


def gue(data: Path) -> Iterator[Task]:
    """The balanced tasks of Zhou et al. 2024. Promoters are oriented, and so stranded."""
    for folder in sorted(path.parent for path in data.glob("gue/*/train.csv.gz")):
        for part in ("train", "test"):
            table = pl.read_csv(folder / f"{part}.csv.gz")
            for label, side in ((1, "pos"), (0, "neg")):
                sequences = enumerate(table.filter(label=label)["sequence"])
                text = "".join(f">{side}{number}\n{bases}\n" for number, bases in sequences)
                Path(f"{part}.{side}.fa").write_text(text)
        examples: list[object] = ["--positives", "train.pos.fa", "--negatives", "train.neg.fa"]
        if folder.name.startswith("prom"):
            examples.append("--stranded")
        judge = partial(_judge_sequences, _mcc, Path("test.pos.fa"), Path("test.neg.fa"))
        yield Task(folder.name, examples, judge)


def sequences(data: Path, names: tuple[str, ...] = SEQUENCE_TASKS) -> Iterator[Task]:
    """Elements against real windows of their genome."""
    for name in names:
        folder = data / "tasks" / name
        tests = folder / "test.pos.fa.gz", folder / "test.neg.fa.gz"
        yield Task(
            name=name,
            examples=[
                "--positives",
                folder / "train.pos.fa.gz",
                "--negatives",
                folder / "train.neg.fa.gz",
            ],
            judge=partial(_judge_sequences, average_precision_score, *tests),
        )


def _mcc(labels: Ints, scores: Floats) -> float:
    return matthews_corrcoef(labels, scores > 0)


def _judge_sequences(
    measure: Callable[[Ints, Floats], float], positives: Path, negatives: Path, model: Path
) -> float:
    scores = []
    for path in (positives, negatives):
        run_once(["score-sequences", "--model", model, "--sequences", path, "-o", "scores.tsv"])
        scores.append(np.loadtxt("scores.tsv", delimiter="\t", skiprows=1, usecols=1))
    labels = np.repeat([1, 0], [len(side) for side in scores])
    return measure(labels, np.concatenate(scores))


def _summit_precision(genome: Path, summits: Ints, model: Path) -> float:
    """Return the average precision of a scan. A summit counts for its best candidate alone."""
    outputs = "--top", 1, "--bigwig", "scores.bw", "-o", "top.bed"
    run_once(["scan-genome", "--model", model, "--genome", genome, *outputs])
    with pyBigWig.open("scores.bw") as track:
        scores = track.values("chrX", 0, track.chroms("chrX"), numpy=True)[_STEP // 2 :: _STEP]
    maxima, _ = find_peaks(np.nan_to_num(scores, nan=-np.inf), distance=_APART // _STEP + 1)
    best = maxima[np.argsort(-scores[maxima], kind="stable")]
    candidates = _STEP * best[: _CANDIDATES_PER_SUMMIT * len(summits)] + _STEP // 2
    is_near = np.abs(summits[:, None] - candidates) <= _NEAR
    ranks = 1 + np.unique(is_near.argmax(axis=1)[is_near.any(axis=1)])
    return float((np.arange(1, len(ranks) + 1) / ranks).sum() / len(summits))
