"""Times every command and method on a usual input, on ten times that, and on extreme ones."""

import argparse
import os
import re
import sys
from pathlib import Path

from timing import run_once, use_this_environment

SIZES = "usual", "tenfold"
GENOME = "--genome genome.fa"
MOTIFS = "--motifs M2019"
MARK = "--track mark=mark.bed"
KNOWN = f"--positives known.bed {GENOME}"
LINEAR = "--method kmer-motif"
MODEL = f"--model kmer-motif.zip {GENOME}"
METHODS = {
    "kmer-motif-net": "",
    "kmer-motif": "",
    "svm-mocca": MOTIFS,
    "rf-mocca": MOTIFS,
    "predictor": MOTIFS,
    "dummy-predictor": MOTIFS,
    "epipredictor": f"{MOTIFS} --min-gc 0.3",
    "enhancer-epi": MARK,
    "enhancer-mot": MOTIFS,
    "enhancer-all": f"{MOTIFS} {MARK}",
    "custom": "--features spectrum:4",
    "transition-bart": "--negatives other.bed",
}
COMMANDS = {
    "predict-cres": f"{KNOWN} {LINEAR} --annotation genes.bed -o all",
    "generate-negatives": KNOWN,
    "score-sequences": f"{MODEL} --sequences regions.bed",
    "score-variants": f"{MODEL} --variants variants.tsv",
    "discover-motifs": KNOWN,
    "explain-model": f"{MODEL} --regions regions.bed --bigwig bases.bw",
    "core-cre": f"--model kmer-motif.calibrated.zip {GENOME} --regions regions.bed",
    "annotate-targets": "--regions regions.bed --annotation genes.bed",
    "overlap-filter": "--regions regions.bed --require genes.bed",
    "enrich-terms": "--genes list.txt --associations terms.tsv",
    "compare-sets": f"--set known=known.bed other=other.bed {GENOME} -o sets",
    "compare-transitions": f"{KNOWN} --negatives other.bed -o compared",
    "predict-regulon": f"{GENOME} --units genes.bed --targets list.txt",
}
_SCAN = "scan-genome --top 1000 --model ../usual/{}.zip --genome {}.fa"
_MANY_MOTIFS = "train-model --positives ../usual/known.bed --genome ../usual/genome.fa"
_MANY_MOTIFS += " --motifs motifs.tsv -o m.zip"
EXTREMES = {
    "500,000 scaffolds": _SCAN.format("kmer-motif", "scaffolds"),
    "N and (GA)n": _SCAN.format("kmer-motif", "runs"),
    "N and (GA)n, svm-mocca": _SCAN.format("svm-mocca", "runs"),
    "N and (GA)n, rf-mocca": _SCAN.format("rf-mocca", "runs"),
    "N and (GA)n, predictor": _SCAN.format("predictor", "runs"),
    "1,000 motifs": f"{_MANY_MOTIFS} {LINEAR}",
    "1,000 motifs, predictor": f"{_MANY_MOTIFS} --method predictor",
    "50,000 positives": f"train-model {LINEAR} --positives many.bed --genome ../tenfold/genome.fa "
    "-o m.zip",
    "3 Gb": f"predict-cres {LINEAR} --positives ../usual/known.bed --genome huge.fa -o all",
    "3 Gb, the default": "predict-cres --positives ../tenfold/known.bed --genome huge.fa -o all",
}


def steps(method: str) -> dict[str, str]:
    training = f"{KNOWN} --method {method} {METHODS[method]}"
    applying = f"{GENOME} {MARK}" if MARK in training else GENOME
    commands = {
        "train": f"train-model {training} -o {method}.zip",
        "evaluate": f"evaluate-crossval {training}",
        "calibrate": f"calibrate-threshold --model {method}.zip {applying} --top 1000 "
        f"-o {method}.calibrated.zip",
        "scan": f"scan-genome --model {method}.calibrated.zip {applying}",
    }
    if method == "transition-bart":  # which scores whole sequences, and cannot scan
        del commands["calibrate"], commands["scan"]
    return commands


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the reference data")
    parser.add_argument("folder", type=os.path.abspath, help="for 4 GB of inputs, which are kept")
    parser.add_argument("--only", default="", help="a pattern that the rows' titles must hold")
    parser.add_argument("--limit", type=int, default=600, help="seconds for one command")
    args = parser.parse_args()
    use_this_environment()
    if not os.path.exists(args.folder):
        os.mkdir(args.folder)
        inputs = Path(__file__).with_name("scale_inputs.py")
        run_once([sys.executable, inputs, args.data, args.folder])

    def cell(command: str, size: str) -> str:
        os.chdir(Path(args.folder, size))
        try:
            timing = run_once(["timeout", "-s", "KILL", args.limit, *command.split()])
        except SystemExit as failure:
            print(failure, file=sys.stderr)
            return "unfinished"
        return f"{timing.seconds:.1f} s, {timing.peak_megabytes:,.0f} MB"

    rows = [(f"{m}: {step}", command, SIZES) for m in METHODS for step, command in steps(m).items()]
    rows += [(name, f"{name} {options}", SIZES) for name, options in COMMANDS.items()]
    rows += [(f"extreme: {name}", command, ["extremes"]) for name, command in EXTREMES.items()]
    for title, command, sizes in rows:
        if re.search(args.only, title):
            print(f"| {title} | {' | '.join(cell(command, size) for size in sizes)} |", flush=True)


if __name__ == "__main__":
    main()
