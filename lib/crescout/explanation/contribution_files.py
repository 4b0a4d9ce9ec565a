"""Motif occurrences as BED, and each base's contribution as bigWig."""

import re
from collections.abc import Iterable, Sequence
from contextlib import ExitStack

import numpy as np

from crescout.base.arrays import offsets_of
from crescout.base.errors import FilePath
from crescout.base.sequences import SequenceSource
from crescout.explanation.contributions import Explained
from crescout.formats.bigwig import open_bigwig
from crescout.formats.outputs import open_output
from crescout.formats.region_lines import bed_lines


def write_explained(
    parts: Iterable[Explained],
    source: SequenceSource,
    motifs: Sequence[str],
    bed: FilePath | None,
    bigwig: FilePath | None,
) -> None:
    """Write either or both. BED has six columns and then the occurrence's contribution."""
    names = [re.sub(r"\s", "_", name) for name in motifs]  # some browsers split rows at spaces
    with ExitStack() as stack:
        rows = stack.enter_context(open_output(bed)) if bed else None
        track = stack.enter_context(open_bigwig(bigwig, source)) if bigwig else None
        for part in parts:
            if rows:
                columns = [
                    [names[motif] for motif in part.motif.tolist()],
                    ["1000" if amount > 0 else "0" for amount in part.per_occurrence.tolist()],
                    ["-" if is_reverse else "+" for is_reverse in part.strand.tolist()],
                    # Adding 0 turns -0 into 0.
                    [f"{amount + 0:.5g}" for amount in part.per_occurrence.round(9).tolist()],
                ]
                rows.writelines(f"{row}\n" for row in bed_lines(source.names, part.places, columns))
            if track:
                pieces = part.pieces
                by_piece = np.split(part.per_base, offsets_of(pieces.lengths)[1:-1])
                for chrom, start, values in zip(pieces.chrom, pieces.start, by_piece, strict=True):
                    track.add(int(chrom), int(start), span=1, step=1, values=values)
