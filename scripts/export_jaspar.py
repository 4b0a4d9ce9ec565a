"""Write the copy of JASPAR CORE that ships with crescout, from JASPAR's own pyjaspar package.

    pip install --no-deps --target /tmp/pyjaspar pyjaspar==4.0.0
    PYTHONPATH=/tmp/pyjaspar python scripts/export_jaspar.py

The same release always gives the same bytes.
"""

import gzip
from pathlib import Path

from Bio.motifs.jaspar import Motif
from pyjaspar import jaspardb

RELEASE = "JASPAR2026"
OUTPUT = Path(__file__).parents[1] / "lib/crescout/motifs/jaspar_core.tsv.gz"
COLUMNS = "id", "name", "taxon", "class", "family", "counts"


def row_of(motif: Motif) -> list[str]:
    """Return a matrix's COLUMNS. Its counts are of A, C, G and T at each position in turn."""
    counts = [motif.counts[base][i] for i in range(motif.length) for base in "ACGT"]
    labels = [
        motif.matrix_id,
        motif.name,
        motif.tax_group,
        "::".join(motif.tf_class),  # as JASPAR joins the names of a dimer's two factors
        "::".join(motif.tf_family),
    ]
    return [
        *(" ".join(label.split()) for label in labels),
        " ".join(f"{count:.10g}" for count in counts),
    ]


def main() -> None:
    motifs = jaspardb(release=RELEASE).fetch_motifs(collection="CORE", all_versions=False)
    rows = [COLUMNS, *sorted(map(row_of, motifs))]
    text = "".join("\t".join(row) + "\n" for row in rows)
    with OUTPUT.open("wb") as file, gzip.GzipFile("", "wb", fileobj=file, mtime=0) as packed:
        packed.write(text.encode())


if __name__ == "__main__":
    main()
