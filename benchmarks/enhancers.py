"""Table 1 of Podsiadlo et al. 2013, with kmer-motif beside it: `enhancers.py DATA`."""

import sys
import tempfile
from pathlib import Path

import polars as pl
from timing import run_once, use_this_environment

LEARNERS = "bayes-net", "svm", "forest"
SCORES = "H3K27ac,H3K4me1,H3K4me2,H3K4me3,H3K9ac,DHS"


def tasks(data: Path) -> dict[str, tuple[list[object], list[object]]]:
    """Return each task's examples, and its signal."""
    tables = [
        data / f"chromatin/S2_STARR_{n}_MFscores.dm3.tsv.gz" for n in ("positives", "negatives")
    ]
    examples = ["--positives", tables[0], "--negatives", tables[1], "--window", 1500]
    peaks = sorted((data / "chromatin/modENCODE_S2").iterdir())
    tracks = ["--track", *(f"{path.name.split('.')[0]}={path}" for path in peaks)]
    found = {
        "S2 enhancers, six scores": (examples, ["--table", *tables, "--columns", SCORES]),
        "S2 enhancers, peak sets": (examples, tracks),
    }
    for task in ("enhancer", "boundary"):
        positives, negatives = (data / f"tasks/{task}/train.{n}.fa.gz" for n in ("pos", "neg"))
        found[f"{task}, peak sets"] = ["--positives", positives, "--negatives", negatives], tracks
    return found


def main(data: Path, scratch: Path) -> None:
    use_this_environment()
    common = ["evaluate-crossval", "--genome", data / "fly/dm3_chr2R.fa.gz", "--folds", 10]
    papers = ["--motifs", data / "motifs/jaspar_core_insects_2009_10.tf.gz", "--kernel", "rbf"]
    papers += ["--method", "enhancer-epi", "enhancer-mot", "enhancer-all", "--learner", *LEARNERS]

    def aucs(*options: object) -> list[str]:
        run_once([*common, *options, "-o", scratch / "table.tsv"])
        rows = pl.read_csv(scratch / "table.tsv", separator="\t").filter(baseline=".")
        return [f"{roc:.3f} ({pr:.2f})" for roc, pr in rows.select("roc_auc", "pr_auc").rows()]

    print(f"| Task | Features | {' | '.join(LEARNERS)} | kmer-motif |\n|---|---|---|---|---|---|")
    for name, (examples, signal) in tasks(data).items():
        cells = aucs(*examples, *signal, *papers)
        kmer_motif = [*examples, "--method", "kmer-motif"]
        ours = "", *aucs(*kmer_motif), *aucs(*kmer_motif, *signal)
        for row, features in enumerate(("EPI", "MOT", "ALL")):
            of_row = " | ".join([*cells[3 * row : 3 * row + 3], ours[row]])
            title = name if row == 0 else ""
            print(f"| {title} | {features} | {of_row} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
