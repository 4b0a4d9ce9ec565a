"""CPU time of our JASPAR and TRANSFAC parsers beside Bio.motifs: `matrix_parsers.py DATA`."""

import gzip
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from Bio import motifs

INSECTS = "motifs/JASPAR2024_CORE_insects_non-redundant_pfms_transfac.txt.gz"
#: This many copies of the insects' matrices are about as many as JASPAR CORE has in all.
COPIES = 8
RUNS = 5


class Parser(NamedTuple):
    imports: str
    #: Reads `path`, which is in `file_format`.
    parse: str


PARSERS = {
    "crescout": Parser(
        imports="from crescout.formats.matrix_files import parse_matrices",
        parse="parse_matrices(path, open(path).read().splitlines())",
    ),
    "Bio.motifs": Parser(
        imports="from Bio import motifs",
        parse="motifs.parse(open(path), file_format, strict=False)",
    ),
}
#: Every command that reads motifs has imported NumPy and opened a file before.
PROGRAM = """
import sys, time, crescout.formats.inputs
path, file_format = sys.argv[1:]
started = time.process_time()
{imports}
imported = time.process_time()
{parse}
print(imported - started, time.process_time() - imported)
"""


def median_seconds(parser: Parser, path: Path, file_format: str) -> list[float]:
    """Return the CPU time of the import, and that of parsing, each run in a new process."""
    command = [sys.executable, "-c", PROGRAM.format(**parser._asdict()), path, file_format]
    runs = [map(float, subprocess.check_output(command).split()) for _ in range(RUNS)]
    return [statistics.median(seconds) for seconds in zip(*runs, strict=True)]


def main(data: Path, folder: Path) -> None:
    with gzip.open(data / INSECTS, "rt") as stream:
        matrices = motifs.parse(stream, "transfac", strict=False)
    for matrix in matrices:
        matrix.matrix_id = matrix["AC"]
    texts = {
        "transfac": gzip.decompress((data / INSECTS).read_bytes()).decode(),
        "jaspar": motifs.write(matrices, "jaspar"),
    }
    print("format\tmatrices\tparser\timport_ms\tparse_ms")
    for file_format, text in texts.items():
        for copies in (1, COPIES):
            path = folder / file_format
            path.write_text(text * copies)
            for name, parser in PARSERS.items():
                times = [f"{1000 * time:.0f}" for time in median_seconds(parser, path, file_format)]
                print(file_format, len(matrices) * copies, name, *times, sep="\t")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
