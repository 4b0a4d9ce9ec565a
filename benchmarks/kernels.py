"""Times library calls beside their peers, and prints a Markdown table: `kernels.py DATA [NAME]...`.

Each pair must give the same answer. A slow peer gets a slice, and its time is scaled up.
"""

import sys
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyBigWig
from scipy.stats import ttest_ind

from crescout import Matrix, Sequences, Workers, add_tracks, load_motifs, open_genome
from crescout.base.dna import decode
from crescout.base.intervals import Intervals
from crescout.base.tiles import Grid, Tile, map_tiles
from crescout.features.feature_set import FeatureSet
from crescout.features.trap import energies
from crescout.motifs.matching import find_occurrences
from crescout.transitions.tree import shuffled_signs


def best_time(function: Callable[[], object]) -> float:
    return min(timeit.repeat(function, number=1, repeat=3))


def report(work: str, peer: str, peer_seconds: float, seconds: float) -> None:
    times = f"{peer}: {peer_seconds:,.2f} s | {seconds:.2f} s"
    print(f"| {work} | {times} | {peer_seconds / seconds:,.1f}x |", flush=True)


def chromosome_and_matrices(data: Path) -> tuple[Sequences, list]:
    with open_genome(data / "fly/dm3_chr2R.fa.gz") as genome:
        chromosome = genome.fetch(genome.whole(), genome.names)
    return chromosome, load_motifs(data / "motifs/jaspar_core_insects_2009_10.tf.gz")


def time_occurrences(data: Path) -> None:
    import MOODS.scan  # an optional peer, without which the other rows still run

    chromosome, motifs = chromosome_and_matrices(data)
    matrices: list[Matrix] = [motif.at_p_value(1e-4) for motif in motifs]
    text = decode(chromosome.codes)
    peer = MOODS.scan.Scanner(7)
    strands = [
        weights.T.tolist() for m in matrices for weights in (m.weights, m.weights[::-1, ::-1])
    ]
    peer.set_motifs(strands, [0.25] * 4, [m.threshold for m in matrices for _ in "+-"])

    def count(tile: Tile) -> int:
        start = find_occurrences(matrices, tile.codes).start
        return int(((start >= tile.first[0]) & (start < tile.first[0] + tile.count[0])).sum())

    def by_crescout() -> int:
        return sum(map_tiles(count, chromosome, chromosome.whole(), Grid(1, 1, 30), Workers()))

    def by_peer() -> int:
        return sum(map(len, peer.scan(text)))

    assert by_crescout() == by_peer()
    report(
        "occurrences of 125 matrices in chr2R", "MOODS", best_time(by_peer), best_time(by_crescout)
    )


def time_trap(data: Path) -> None:
    chromosome, motifs = chromosome_and_matrices(data)
    starts = 1_000_000 + 1000 * np.arange(5000)
    sequences = chromosome.fetch(Intervals.of(0, starts, starts + 1000))
    features = FeatureSet(["TRAP"], motifs)
    rows = sequences.codes.reshape(-1, 1000)[:100]

    def affinities(energy: np.ndarray) -> np.ndarray:
        width = len(energy)
        odds = []
        for strand in (energy, energy[::-1, ::-1]):
            total = sum(strand[j][rows[:, j : 1001 - width + j]] for j in range(width))
            odds.append(1 / (1 + np.exp(total - (0.584 * width - 5.66))))
        return (odds[0] + odds[1] - odds[0] * odds[1]).sum(axis=1)

    def by_peer() -> np.ndarray:
        return np.array([affinities(energies(motif.counts(), 0.5)) for motif in motifs])

    def by_crescout() -> np.ndarray:
        return features.of_sequences(sequences, Workers()) * 1000

    np.testing.assert_allclose(by_crescout()[:, : len(rows)], by_peer(), rtol=1e-4, atol=1e-9)
    scale = len(sequences) / len(rows)
    report(
        "TRAP of 125 matrices, 5 Mb", "numpy", best_time(by_peer) * scale, best_time(by_crescout)
    )


def time_track(data: Path) -> None:
    chromosome, _ = chromosome_and_matrices(data)
    (name,) = chromosome.names
    (length,) = chromosome.lengths.tolist()
    window, step = 500, 50
    with tempfile.NamedTemporaryFile() as scratch:
        with pyBigWig.open(scratch.name, "w") as file:
            file.addHeader([(name, length)])
            values = np.random.default_rng(0).exponential(size=length // 10).tolist()
            file.addEntries(name, 0, values=values, span=10, step=10)
        add_tracks(chromosome, {"mark": scratch.name})
        peer = pyBigWig.open(scratch.name)
        starts = range(0, 500_000, step)

        def means(tile: Tile) -> np.ndarray:
            first = step * (tile.first[0] + np.arange(tile.count[0]))
            return tile.tracks["mark"].means(Intervals(first, first + window))

        def by_crescout() -> np.ndarray:
            grid = Grid(window, step)
            return np.hstack([*map_tiles(means, chromosome, chromosome.whole(), grid, Workers())])

        def by_peer() -> list[float]:
            return [peer.stats(name, start, start + window, exact=True)[0] for start in starts]

        np.testing.assert_allclose(by_crescout()[: len(starts)], by_peer(), rtol=1e-6)
        work = f"a bigWig's means in chr2R, {window} bases every {step}"
        report(work, "pyBigWig", best_time(by_peer) * length / starts.stop, best_time(by_crescout))


def time_shuffles(data: Path) -> None:
    chromosome, _ = chromosome_and_matrices(data)
    starts = 30_000 * np.arange(500)
    labels = np.arange(500) < 260
    sequences = chromosome.fetch(Intervals.of(0, starts, starts + 30_000))
    columns = FeatureSet(["transitions:5"], []).of_sequences(sequences, Workers(), is_whole=True)

    def by_crescout() -> list:
        return list(
            shuffled_signs(columns, labels, 0.05, 1000, np.random.default_rng(0), Workers())
        )

    shuffles, signs = by_crescout()[0]

    def by_peer() -> np.ndarray:
        tests = (
            ttest_ind(columns[:, s], columns[:, ~s], axis=1, equal_var=False) for s in shuffles
        )
        return np.array([np.sign(test.statistic) * (test.pvalue < 0.05) for test in tests])

    assert (by_peer() == signs).all()
    scale = 1000 / len(shuffles)
    report(
        "1,000 shuffles of 500 sequences of 30 kb",
        "ttest_ind",
        best_time(by_peer) * scale,
        best_time(by_crescout),
    )


if __name__ == "__main__":
    print("| Work | Peer | crescout | Ratio |\n|---|---|---|---|")
    for title, function in list(globals().items()):
        if title.startswith("time_") and title[5:] in (sys.argv[2:] or [title[5:]]):
            function(Path(sys.argv[1]))
