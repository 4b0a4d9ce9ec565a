"""Giving examples their rows of a table of features."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from crescout.base.arrays import Bytes, Ints
from crescout.base.dna import UNKNOWN
from crescout.base.errors import InputError, UsageError, quoted
from crescout.base.sequences import SequenceSource
from crescout.base.tracks import RowValues
from crescout.examples.examples import Examples
from crescout.formats.chromosomes import match_names
from crescout.formats.feature_table import FeatureTable, Key, described
from crescout.model.settings import MAX_WINDOW


class UnknownGenome(SequenceSource):
    """The chromosomes of a table's rows, for a model that reads no sequence."""

    def __init__(self, table: FeatureTable) -> None:
        ends: dict[str, int] = {}
        for key in table.keys:
            if not isinstance(key, str):
                ends[key[0]] = max(ends.get(key[0], 0), key[2])
        super().__init__(list(ends), np.array(list(ends.values()), np.int64) + MAX_WINDOW)

    def read(self, first: int, last: int) -> Bytes:
        return np.full(last - first, UNKNOWN, np.uint8)


def with_rows(examples: Examples, table: FeatureTable, genome: SequenceSource | None) -> Examples:
    """Return the examples with each one's row of the table, found by its place or its name."""
    names: Sequence[str] = [] if genome is None else genome.names
    theirs = list(dict.fromkeys(key[0] for key in table.keys if not isinstance(key, str)))
    number_of = dict(zip(theirs, match_names(table.path, theirs, names).tolist(), strict=True))

    def as_loaded(key: Key) -> Key:
        if isinstance(key, str) or genome is None or (number := number_of[key[0]]) < 0:
            return key
        return names[number], key[1], min(key[2], int(genome.lengths[number]))

    row_of = {as_loaded(key): row for row, key in enumerate(table.keys)}
    keys: list[Key] = list(examples.sequences.names)
    if theirs and examples.is_placed.all():
        columns = (
            own.tolist()
            for own in (examples.places.chrom, examples.places.start, examples.places.end)
        )
        keys = [(names[chrom], start, end) for chrom, start, end in zip(*columns, strict=True)]
    if lost := [key for key in keys if key not in row_of]:
        raise InputError(
            table.path,
            f"lacks {len(lost)} of the {len(keys)} rows of {examples.name}, such as "
            f"{described(lost[0])}; its own are like {described(table.keys[0])}",
        )
    if clashes := set(table.columns) & set(examples.sequences.tracks):
        raise UsageError(f"{quoted(min(clashes))} names both a track and a column; rename one")
    rows: Ints = np.array([row_of[key] for key in keys])
    values = {name: RowValues(table.values[rows, i]) for i, name in enumerate(table.columns)}
    return replace(examples, sequences=examples.sequences.with_tracks(values))
