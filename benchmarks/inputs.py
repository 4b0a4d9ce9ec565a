"""Writes the benchmarks' inputs: `inputs.py DATA FOLDER`.

It is a process of its own, because a child's peak memory counts its parent's.
"""

import shutil
import sys
from pathlib import Path

import numpy as np
from xopen import xopen

from crescout import Sequences, load_examples, open_genome
from crescout.formats.fasta import write_fasta

COPIES, MUTATED_SHARE = 5, 0.1
LSGKM_SLICE = 2
INTERVALS, CHROMOSOMES, CHROMOSOME_LENGTH = 1_000_000, 24, 125_000_000


def write_genomes(chromosome: Path, folder: Path, rng: np.random.Generator) -> None:
    """Write a chromosome with its mutated copies, and slices of it for the slow peers."""
    with open_genome(chromosome) as genome:
        whole = genome.fetch(genome.whole(), genome.names)
    copies = [whole]
    for number in range(COPIES):
        codes = whole.codes.copy()
        changed = rng.random(len(codes)) < MUTATED_SHARE
        codes[changed] = rng.integers(4, size=changed.sum())
        copies.append(Sequences([f"copy{number + 1}"], whole.lengths, codes))
    write_fasta(folder / "large.fa", copies)
    write_fasta(folder / "chromosome.fa", [whole])
    for name, length in (("slice", 3_000_000), ("short", 1_000_000), ("tiny", 4000)):
        codes = whole.codes[5_000_000:][:length]
        write_fasta(folder / f"{name}.fa", [Sequences([name], np.array([length]), codes)])


def write_intervals(path: Path, rng: np.random.Generator) -> None:
    """Write unsorted BED6."""
    starts = rng.integers(CHROMOSOME_LENGTH, size=INTERVALS)
    columns = (
        rng.integers(1, CHROMOSOMES + 1, INTERVALS),
        starts,
        starts + rng.integers(100, 2000, INTERVALS),
        rng.choice(["+", "-"], INTERVALS),
    )
    rows = enumerate(zip(*(column.tolist() for column in columns), strict=True))
    lines = (
        f"chr{c}\t{lo}\t{hi}\t{path.stem}{i}\t0\t{strand}\n" for i, (c, lo, hi, strand) in rows
    )
    path.write_text("".join(lines))


def write_task_slice(task: Path, folder: Path) -> None:
    """Write a share of a task's training files, cut to the length that LS-GKM can take."""
    for name in ("pos", "neg"):
        examples = load_examples(task / f"train.{name}.fa.gz", None)
        examples = examples[np.arange(len(examples)) % LSGKM_SLICE == 0].resized(2000, None)
        write_fasta(folder / f"lsgkm.{name}.fa", [examples.sequences])


def main(data: Path, folder: Path) -> None:
    rng = np.random.default_rng(0)
    write_genomes(data / "fly/dm3_chr2R.fa.gz", folder, rng)
    write_task_slice(data / "tasks/pre", folder)
    for name in ("regions", "genes"):
        write_intervals(folder / f"{name}.bed", rng)
    for packed in (data / "parity").glob("train.*.fa.gz"):  # MOCCA reads plain FASTA only
        plain = folder / packed.stem.removeprefix("train.")
        with xopen(packed, "rb") as source, plain.open("wb") as target:
            shutil.copyfileobj(source, target)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
