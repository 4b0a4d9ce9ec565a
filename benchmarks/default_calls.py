"""How many calls does the default threshold give? `default_calls.py DATA [SEEDS [FACTOR]...]`."""

import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

import crescout
from crescout.base.arrays import evenly_spaced
from crescout.base.sequences import SequenceSource
from crescout.examples.generating import generate_unlike
from crescout.examples.negatives import NegativeMaker
from crescout.prediction.predictions import Predictions

HUMAN_SETS = (
    "HepG2.CTCF",
    "GM12878.SPI1",
    "HepG2.FOXA2",
    "GM12878.EP300",
    "HeLa-S3.CEBPB",
    "K562.JUND",
    "H1-hESC.REST",
    "HCT116.MAX",
)
FEW = 150
RANDOM_REGIONS = 200


def default_calls(
    positives: crescout.Examples, genomes: list[SequenceSource], settings: crescout.Settings
) -> list[Predictions]:
    """Train on the first genome, and return the calls on each."""
    model = crescout.train(crescout.Dataset.assemble(positives, genome=genomes[0]), settings)
    spaces = [crescout.SearchSpace.of(genome) for genome in genomes]
    model = crescout.calibrate(model, spaces[0])
    return [crescout.scan(crescout.calibrate(model, space), space) for space in spaces]


def print_row(name: str, scanned: str, runs: Iterable[Predictions]) -> None:
    counts, shares, new_shares = np.array(
        [
            (
                len(calls),
                calls.regions.lengths.sum() / calls.scanned_bases,
                calls.regions.lengths[~calls.is_known].sum() / calls.scanned_bases,
            )
            for calls in runs
        ]
    ).T
    spread = f"{counts.max() / counts.min():.2f}" if counts.min() else ""
    cells = f"{counts.min():,.0f} to {counts.max():,.0f}", spread
    print(f"| {name} | {scanned} | {' | '.join(cells)} | {shares.max():.1%} |", end=" ")
    print(f"{new_shares.max():.1%} |")


def main(folder: str, n_seeds: str = "5", *factors: str) -> None:
    data = Path(folder)
    seeds = range(1, int(n_seeds) + 1)
    files = "human/hg19_chr20", "human/hg19_chrX_70Mb", "fly/dm3_chr2R", "fly/dm3_chr4"
    genomes = {
        name: crescout.open_genome(data / f"{file}.fa.gz")
        for name, file in zip(("chr20", "chrX", "chr2R", "chr4"), files, strict=True)
    }

    def measure(name: str, positives: crescout.Examples, *scanned: str, **options: object) -> None:
        chosen = [genomes[chromosome] for chromosome in scanned]
        runs = [
            default_calls(positives, chosen, crescout.Settings(seed=s, **options)) for s in seeds
        ]
        for chromosome, calls in zip(scanned, zip(*runs, strict=True), strict=True):
            print_row(f"{name} ({len(positives):,})", chromosome, calls)

    print("| Known elements | Scanned | Calls | Spread | Share called | New calls' share |")
    print("|---|---|---|---|---|---|")
    kahn = crescout.load_examples(data / "pre/KahnPcG.fa.gz", genomes["chr2R"])
    measure("Kahn", kahn, "chr2R", "chr4")
    measure(
        "Kahn, svm-mocca", kahn, "chr2R", method="svm-mocca", motifs=crescout.load_motifs("M2019")
    )
    measure("Psc", crescout.load_examples(data / "pre/Psc.gff3.gz", genomes["chr2R"]), "chr2R")
    chr20 = genomes["chr20"]
    random_regions = generate_unlike(NegativeMaker(chr20), "genomic", RANDOM_REGIONS, 300)
    measure("random regions", replace(random_regions, name="random"), "chr20")
    measure(
        "K562 enhancers",
        crescout.load_examples(data / "human/K562_enhancers.bed.gz", chr20),
        "chr20",
    )
    for name in HUMAN_SETS:
        factor = name.partition(".")[2]
        if factors and factor not in factors:
            continue
        peaks = crescout.load_examples(data / f"human/chip/{name}.narrowPeak.gz", chr20)
        measure(factor, peaks, "chr20", "chrX")
        measure(factor, peaks[evenly_spaced(len(peaks), FEW)], "chr20")


if __name__ == "__main__":
    main(*sys.argv[1:])
