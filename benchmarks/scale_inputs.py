"""Writes the inputs of `scale.py`, in a process of its own: `scale_inputs.py DATA FOLDER`."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from crescout import open_genome, read_annotation
from crescout.base.arrays import Bytes

LETTERS = np.frombuffer(b"ACGTN", np.uint8)


def write_fasta(path: Path, records: Iterable[tuple[str, Bytes]]) -> None:
    with path.open("wb") as out:
        for name, codes in records:
            out.writelines([f">{name}\n".encode(), LETTERS[codes].tobytes(), b"\n"])


def write_rows(path: Path, rows: Iterable[Iterable[object]]) -> None:
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))


def mutated(codes: Bytes, rng: np.random.Generator) -> Bytes:
    codes = codes.copy()
    count = len(codes) // 4
    codes[rng.integers(len(codes), size=count)] = rng.integers(4, size=count, dtype=np.uint8)
    return codes


def write_size(folder: Path, codes: Bytes, starts: np.ndarray, copies: int) -> None:
    """Each copy of the chromosome brings 200 promoters, 2,000 regions and 10,000 variants."""
    folder.mkdir()
    rng = np.random.default_rng(copies)
    records = {f"chr{i}": mutated(codes, rng) for i in range(copies)}
    write_fasta(folder / "genome.fa", records.items())

    def places(count: int, among: np.ndarray) -> Iterator[tuple[str, int]]:
        return ((c, int(at)) for c in records for at in rng.choice(among, count, replace=False))

    anywhere = np.arange(5000, len(codes) - 5000, 1000)
    for name, count, among in (("known", 200, starts), ("other", 200, anywhere)):
        write_rows(folder / f"{name}.bed", ((c, s - 500, s + 500) for c, s in places(count, among)))
    write_rows(folder / "regions.bed", ((c, s, s + 1000) for c, s in places(2000, anywhere)))
    genes = [(c, s, s + 900, f"{c}g{s}", 0, "+") for c, s in places(2000, anywhere)]
    write_rows(folder / "genes.bed", genes)
    write_rows(folder / "list.txt", ([gene[3]] for gene in genes[::20]))
    write_rows(folder / "terms.tsv", ((g[3], f"t{t}") for g in genes for t in rng.choice(5000, 10)))
    changes = ((c, s + 1, "ACGTN"[records[c][s]], "A") for c, s in places(10_000, anywhere))
    write_rows(folder / "variants.tsv", changes)
    marks = ((c, s - 400, s + 400) for c, s in places(1000, starts))
    write_rows(folder / "mark.bed", marks)


def write_extremes(folder: Path, codes: Bytes) -> None:
    folder.mkdir()
    rng = np.random.default_rng(0)
    chromosomes = (
        (f"chr{i}", np.concatenate([mutated(codes, rng) for _ in range(12)])) for i in range(12)
    )
    write_fasta(folder / "huge.fa", chromosomes)
    pieces = np.resize(codes, (500_000, 1100))
    write_fasta(folder / "scaffolds.fa", ((f"s{i}", piece) for i, piece in enumerate(pieces)))
    runs = np.full(10**7, 4, np.uint8), np.tile(np.uint8([2, 0]), 5 * 10**6)
    write_fasta(folder / "runs.fa", [("chr0", np.concatenate([codes[: 10**6], *runs]))])
    starts = rng.permutation(np.arange(1000, len(codes) - 1000, 400))[:50_000]
    rows = ((f"chr{i % 10}", s, s + 300) for i, s in enumerate(starts))
    write_rows(folder / "many.bed", rows)
    patterns = ("".join(rng.choice(list("ACGTWS"), 8)) for _ in range(1000))
    write_rows(folder / "motifs.tsv", ((f"m{i}", pattern) for i, pattern in enumerate(patterns)))


def main(data: Path, folder: Path) -> None:
    with open_genome(data / "fly/dm3_chr2R.fa.gz") as genome:
        codes = genome.fetch(genome.whole()).codes
        genes = read_annotation(data / "fly/dm3_RefSeq_TSS_named.bed.gz")
        starts = np.unique(genes.start_sites_on(genome).start)
    starts = starts[(starts > 5000) & (starts < len(codes) - 5000)]
    starts = starts[np.diff(starts, prepend=0) > 1000]
    write_size(folder / "usual", codes, starts, 1)
    write_size(folder / "tenfold", codes, starts, 10)
    write_extremes(folder / "extremes", codes)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
