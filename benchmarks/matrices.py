"""Times the occurrences of 125 JASPAR matrices beside MOODS: `matrices.py DATA`."""

import sys
import timeit
from pathlib import Path

import MOODS.scan

from crescout import Matrix, Workers, load_motifs, open_genome
from crescout.base.dna import decode
from crescout.base.tiles import Grid, Tile, map_tiles
from crescout.motifs.matching import find_occurrences

P_VALUE = 1e-4


def main(data: Path) -> None:
    motifs = load_motifs(data / "motifs/jaspar_core_insects_2009_10.tf.gz")
    matrices = [Matrix.of(motif.name, motif.weights, P_VALUE) for motif in motifs]
    with open_genome(data / "fly/dm3_chr2R.fa.gz") as genome:
        chromosome = genome.fetch(genome.whole())
    text, peer = decode(chromosome.codes), MOODS.scan.Scanner(7)
    strands = [own.T.tolist() for m in matrices for own in (m.weights, m.weights[::-1, ::-1])]
    peer.set_motifs(strands, [0.25] * 4, [m.threshold for m in matrices for _ in "+-"])

    def count(tile: Tile) -> int:
        start = find_occurrences(matrices, tile.codes).start
        return int(((start >= tile.first[0]) & (start < tile.first[0] + tile.count[0])).sum())

    def ours() -> int:
        return sum(map_tiles(count, chromosome, chromosome.whole(), Grid(1, 1, 30), Workers()))

    def theirs() -> int:
        return sum(map(len, peer.scan(text)))

    if (found := ours()) != (expected := theirs()):
        raise SystemExit(f"found {found:,} occurrences, but MOODS finds {expected:,}")
    own, other = (min(timeit.repeat(run, number=1, repeat=3)) for run in (ours, theirs))
    work = f"the {found:,} occurrences of 125 matrices in chr2R"
    print(work, f"MOODS: {other:.2f} s", f"{own:.2f} s", f"{other / own:.1f}x", sep="\t")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
