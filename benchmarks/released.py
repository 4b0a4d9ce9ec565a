"""Times this version beside an earlier one, on the inputs that `scale.py` has left in a folder."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from scale import COMMANDS, KNOWN, MOTIFS
from timing import run_once, use_this_environment

#: Prints the seconds that 10,000 calls take, as a loop in a notebook would make them.
ONE_AT_A_TIME = """
import random, time, crescout
model = crescout.Model.load("earlier.zip")
texts = ["".join(random.choices("ACGT", k=model.window)) for _ in range(10_001)]
for number, text in enumerate(texts):
    crescout.score_sequences(model.scanner(), crescout.Sequences.from_strings([text]))
    if not number:
        start = time.perf_counter()
print(time.perf_counter() - start)
"""
EXPLAINED = ["nOcc " + MOTIFS, "spectrum:4", f"nOcc {MOTIFS} --learner forest"]


def beside(work: str, command: str, earlier: Path, *, warms_up: bool = True) -> None:
    """Print a row. A first run of each version fills numba's cache."""
    name, *options = command.split()
    cells, seconds = [], []
    for program in (earlier / name, name):
        if warms_up:
            run_once([program, *options])
        timing = run_once([program, *options])
        cells.append(f"{timing.seconds:.1f} s, {timing.peak_megabytes:,.0f} MB")
        seconds.append(timing.seconds)
    print(f"| {work} | {' | '.join(cells)} | {seconds[0] / seconds[1]:.1f}x |", flush=True)


def train_earlier(options: str, earlier: Path) -> None:
    """Both versions then apply the same model."""
    run_once([earlier / "train-model", *f"{KNOWN} {options} -o earlier.zip".split()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=os.path.abspath, help="that of scale.py")
    parser.add_argument("earlier", type=os.path.abspath, help="the bin folder of its environment")
    args = parser.parse_args()
    earlier = Path(args.earlier)
    use_this_environment()
    crossval = f"evaluate-crossval {KNOWN} --method svm-mocca {MOTIFS}"
    transitions = f"compare-transitions {COMMANDS['compare-transitions']}"

    os.chdir(Path(args.folder, "usual"))
    beside("svm-mocca cross-validation, 200 positives", crossval, earlier)
    beside("compare-transitions, 400 sequences", transitions, earlier)
    Path("stretch.bed").write_text("chr0\t5000000\t6300000\n")
    explain = "explain-model --model earlier.zip --genome genome.fa --regions stretch.bed"
    for features in EXPLAINED:
        train_earlier(f"--method custom --features {features}", earlier)
        work = f"contributions in 1.3 Mb, `--features {features}`"
        is_first = features == EXPLAINED[0]
        beside(work, f"{explain} --bigwig bases.bw", earlier, warms_up=is_first)
    train_earlier("--method kmer-motif", earlier)
    before, now = (
        float(subprocess.check_output([python, "-c", ONE_AT_A_TIME]))
        for python in (earlier / "python", sys.executable)
    )
    work = "10,000 calls of `score_sequences`, with kmer-motif"
    print(f"| {work} | {before:.1f} s | {now:.1f} s | {before / now:.1f}x |")

    os.chdir(Path(args.folder, "tenfold"))
    beside("svm-mocca cross-validation, 2,000 positives", crossval, earlier, warms_up=False)
    beside("compare-transitions, 4,000 sequences", transitions, earlier, warms_up=False)


if __name__ == "__main__":
    main()
