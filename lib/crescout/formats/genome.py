"""Opening a genome in any of its formats."""

from collections import Counter

from crescout.base.errors import FilePath, InputError, quoted
from crescout.base.sequences import SequenceSource
from crescout.formats.fasta import Fasta, is_fasta
from crescout.formats.inputs import open_input

_TWOBIT_MAGIC = (bytes.fromhex("1a412743"), bytes.fromhex("4327411a"))


def open_genome(path: FilePath) -> SequenceSource:
    """Open FASTA (plain or compressed) or 2bit, as a context manager. Bases stay on disk."""
    genome: SequenceSource
    with open_input(path) as stream:
        head = stream.peek(64)
        if head.startswith(_TWOBIT_MAGIC):
            from crescout.formats.twobit import TwoBit  # Biopython is slow to import

            genome = TwoBit(path)
        elif is_fasta(stream):
            genome = Fasta(path, stream)
        elif not head.strip():
            raise InputError(path, "is empty; give a genome as FASTA or 2bit")
        else:
            start = quoted(head.decode(errors="replace").strip().splitlines()[0])
            raise InputError(path, f"starts with {start}; give a genome as FASTA or 2bit")
    if problem := _problem(genome):
        genome.close()
        raise InputError(path, problem)
    return genome


def _problem(genome: SequenceSource) -> str | None:
    if genome.offsets[-1] == 0:
        return "holds no bases; give a genome as FASTA or 2bit"
    name, uses = Counter(genome.names).most_common(1)[0]
    return (
        f"{uses} sequences are named {quoted(name)}; give each its own name" if uses > 1 else None
    )
