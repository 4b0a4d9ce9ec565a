"""The summits and heights of peaks, from titled columns or from those of ENCODE's peak formats."""

import logging
import re

import numpy as np

from crescout.base.arrays import Floats, Ints
from crescout.base.errors import InputError
from crescout.formats.numbers import NUMBER, parse_numbers, without_thousands
from crescout.formats.region_columns import RegionColumns

log = logging.getLogger(__name__)

#: Columns, from 0: of narrowPeak and broadPeak, and of gappedPeak.
_SIGNAL, _SUMMIT, _GAPPED_SIGNAL = 6, 9, 12
#: Of narrowPeak, and of the form that IDR writes.
_NARROW_PEAK_WIDTHS = 10, 20


def _encode_format(found: RegionColumns) -> str | None:
    """Return "narrow" for narrowPeak or broadPeak, and "gapped", whatever columns follow."""
    cells, table = found.table.first_row, found.table
    # Titles say what a column is, unless they are only R's numbers.
    is_titled = len(table.titles) > _SIGNAL and not re.fullmatch(r"V\d+", table.titles[_SIGNAL])
    if not found.is_bed or is_titled or len(cells) <= _SIGNAL + 2:
        return None
    sizes, starts = [*cells[10:12], "", ""][:2]
    if (
        str(len(sizes.strip(",").split(","))) == "".join(cells[9:10])
        and starts.split(",")[0] == "0"
    ):
        return "gapped" if len(cells) > _GAPPED_SIGNAL else None
    seventh = _numbers(found, _SIGNAL)
    is_thick_start = ((seventh >= found.starts) & (seventh <= found.ends)).all()  # as in BED9
    return None if is_thick_start else "narrow"


def _numbers(found: RegionColumns, position: int) -> Floats:
    texts = found.table.cells([position])[0]
    values = texts.cast(float, strict=False)
    if values.has_nulls():
        values = without_thousands(texts).str.replace(",", ".").cast(float, strict=False)
    return values.to_numpy()


def peak_summits(found: RegionColumns) -> Ints | None:
    """Return the summits, counted from each start; the middle where a peak has -1.

    Column 10 of crescout's own predictions is 0 or 1, and is not taken for one.
    """
    table, lengths = found.table, found.ends - found.starts
    position = table.positions.get("summit", _SUMMIT if _encode_format(found) == "narrow" else None)
    if position is None or not len(table):
        return None
    offsets = _numbers(found, position)
    absolute = offsets - found.first_base - found.starts
    if "summit" in table.positions and ((absolute >= 0) & (absolute <= lengths)).mean() > 0.5:
        offsets = absolute
    is_inside = (offsets >= -1) & (offsets <= lengths) & (offsets == offsets.round())
    if is_inside.mean() <= 0.5 or offsets[is_inside].max() <= 1:
        return None
    if not is_inside.all():
        if "summit" not in table.positions and len(table.first_row) not in _NARROW_PEAK_WIDTHS:
            return None
        problem = f"column {position + 1} is not a summit inside this peak; correct it, or give BED"
        raise InputError(table.path, problem, table.lines[int(is_inside.argmin())])
    return np.where(offsets < 0, lengths // 2, offsets).astype(np.int64)


def peak_heights(found: RegionColumns) -> Floats:
    """Return the signal column, or else the score; 1 unless every peak has a positive one."""
    table = found.table
    by_format = {"narrow": _SIGNAL, "gapped": _GAPPED_SIGNAL, None: None}[_encode_format(found)]
    for texts in table.cells(
        [table.positions.get("signal", by_format), table.positions.get("score")]
    ):
        if texts.str.contains(NUMBER).fill_null(False).all():
            heights = parse_numbers(table.path, texts, table.lines)
            if (heights > 0).all():
                return heights
    log.info("%s: not every peak has a positive score, so each counts 1", table.path)
    return np.ones(len(table))
