"""Small builders and readers that the tests share."""

import csv
import struct
from itertools import groupby
from pathlib import Path

import numpy as np
import pyBigWig

from crescout import Examples, Motif, Sequences
from crescout.base.intervals import Intervals
from crescout.model.registry import METHODS

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "test-data"
RELEASED_MODELS = sorted(EXAMPLE.glob("models/*.zip"))
#: Those that score windows, and need no signal.
SEQUENCE_METHODS = sorted(METHODS.keys() - {"enhancer-epi", "enhancer-all", "transition-bart"})
SEEDS = range(8)
MOTIFS = [Motif("a", "GAGAG"), Motif("b", "GCCATHWY"), Motif("c", "GTGTACGTTC", 2)]


def random_dna(rng, length, unknown=0.0):
    return "".join(rng.choice(list("ACGTN"), length, p=[(1 - unknown) / 4] * 4 + [unknown]))


def reverse_complement(text):
    return text.translate(str.maketrans("ACGT", "TGCA"))[::-1]


def element(rng, length=300):
    """Return planted truth: GC-neutral sequence that is rich in the first two of MOTIFS."""
    text = list(random_dna(rng, length))
    for start in range(5, length - 20, 25):
        site = rng.choice(["GAGAG", "CTCTC", "GCCATTTT", "AAAATGGC"])
        start += rng.integers(10)
        text[start : start + len(site)] = site
    return "".join(text)


def plant(rng, length, starts):
    """Return random DNA with an `element` at each start."""
    text = bytearray(random_dna(rng, length), "ascii")
    for start in starts:
        text[start : start + 300] = element(rng).encode()
    return text.decode()


def strings(sequences: Sequences):
    return ["".join("ACGTN"[code] for code in codes) for codes in sequences]


def random_intervals(rng, count, span=300, longest=40, chromosomes=3):
    start = rng.integers(span, size=count)
    end = start + rng.integers(1, longest, count)
    return Intervals.of(rng.integers(chromosomes, size=count), start, end)


def triples(intervals):
    columns = intervals.chrom.tolist(), intervals.start.tolist(), intervals.end.tolist()
    return list(zip(*columns, strict=True))


def write_fasta(path, records, width=60):
    lines = []
    for name, text in records.items():
        lines += [f">{name}", *(text[i : i + width] for i in range(0, len(text), width))]
    path.write_text("\n".join(lines) + "\n")
    return path


def read_fasta(path):
    records = (record.partition("\n") for record in Path(path).read_text().split(">")[1:])
    return [(name, body.replace("\n", "")) for name, _, body in records]


def write_rows(path, rows):
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    return path


def write_bigwig(path, lengths, rows):
    """Write rows of chromosome, start, end and value."""
    with pyBigWig.open(str(path), "w") as file:
        file.addHeader(list(lengths.items()))
        chroms, starts, ends, values = map(list, zip(*rows, strict=True))
        file.addEntries(chroms, starts, ends=ends, values=[float(value) for value in values])
    return path


def read_table(path):
    """Return the rows of a table or a predictions BED, as dictionaries."""
    lines = [line for line in Path(path).read_text().splitlines() if not line.startswith("track ")]
    return list(csv.DictReader([lines[0].lstrip("#"), *lines[1:]], delimiter="\t"))


def column(rows, name):
    return np.array([float(row[name]) for row in rows])


def write_twobit(path, records):
    """Write UCSC's 2bit format, from its specification."""

    def blocks(text, is_inside):
        runs, at = [], 0
        for inside, group in groupby(text, is_inside):
            size = len(list(group))
            if inside:
                runs.append((at, size))
            at += size
        return struct.pack(f"<{1 + 2 * len(runs)}I", len(runs), *np.array(runs, int).T.ravel())

    index, bodies = b"", b""
    origin = 16 + sum(5 + len(name) for name in records)
    for name, text in records.items():
        index += bytes([len(name)]) + name.encode() + struct.pack("<I", origin + len(bodies))
        bits = np.array(
            [max("TCAG".find(base), 0) for base in text.upper() + "T" * (-len(text) % 4)]
        )
        bodies += struct.pack("<I", len(text)) + blocks(text, lambda base: base in "Nn")
        bodies += blocks(text, str.islower) + bytes(4)
        bodies += bytes((bits.reshape(-1, 4) @ [64, 16, 4, 1]).tolist())
    path.write_bytes(struct.pack("<4I", 0x1A412743, 0, len(records), 0) + index + bodies)
    return path


#: A long motif with a gap in it, like an insulator's; N is any base.
GAPPED = "TTGCATACNNNNNGGCGAC"


def with_site(rng, text, pattern=GAPPED, spread=40):
    """Return `text` with a site of a pattern near its centre, on either strand."""
    site = "".join(rng.choice(list("ACGT")) if code == "N" else code for code in pattern)
    start = (len(text) - len(site)) // 2 + rng.integers(-spread, spread + 1)
    return text[:start] + rng.choice([site, reverse_complement(site)]) + text[start + len(site) :]


def unplaced(name, texts):
    return Examples.unplaced(name, Sequences.from_strings(texts))
