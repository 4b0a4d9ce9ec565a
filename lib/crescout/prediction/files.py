"""Predictions as BED, GFF3 and FASTA, and window scores as a track."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from crescout.base.arrays import Floats, offsets_of, run_slices
from crescout.base.errors import FilePath
from crescout.base.sequences import SequenceSource
from crescout.formats.bigwig import open_bigwig
from crescout.formats.fasta import write_fasta
from crescout.formats.outputs import write_lines
from crescout.formats.region_lines import bed_lines, gff3_lines
from crescout.model.calibration import Calibration
from crescout.model.scan import UNSCORED, ScoredTile
from crescout.prediction.predictions import Predictions
from crescout.prediction.search_space import SearchSpace

# It names no type. As narrowPeak, a browser would take the tenth column, `known`, for a summit.
_TRACK_LINE = "track name=crescout useScore=1"
_BATCH_BASES = 1 << 24


def precision_title(calibration: Calibration | None) -> str:
    """Return the name of the precision that stands beside a new call."""
    is_markov = calibration and calibration.background == "markov"
    return "precision_against_markov" if is_markov else "precision"


def _texts(values: Floats, digits: int) -> list[str]:
    return [f"{value:.{digits}g}".replace("nan", "NaN") for value in values.tolist()]


def write_predictions(
    path: FilePath, predictions: Predictions, genome: SequenceSource, *, as_gff: bool = False
) -> None:
    """Write BED, or GFF3."""
    extras = {
        "raw_score": _texts(predictions.scores, 8),
        precision_title(predictions.calibration): _texts(predictions.precision, 3),
        "repeat_share": _texts(predictions.repeat_share.round(3), 3),
        "known": [str(int(flag)) for flag in predictions.is_known.tolist()],
    }
    regions = predictions.regions
    names = predictions.names
    if as_gff:
        ids = [f"cre{number}" for number in range(1, len(names) + 1)]
        scores = extras.pop("raw_score")
        attributes = {"ID": ids, "Name": names}
        write_lines(path, gff3_lines(genome.names, regions, scores, attributes | extras))
        return
    shades = _texts((1000 * predictions.rank_among_positives).round(), 4)
    columns = {"name": names, "score": shades, "strand": ["."] * len(names)} | extras
    header = "\t".join(["#chrom", "start", "end", *columns])
    write_lines(path, [_TRACK_LINE, header, *bed_lines(genome.names, regions, [*columns.values()])])


def write_sequences(path: FilePath, predictions: Predictions, genome: SequenceSource) -> None:
    """Write each prediction's sequence as FASTA, under its own place and then any other name."""
    regions = predictions.regions
    pairs = zip(genome.describe(regions), predictions.names, strict=True)
    names = [place if name == place else f"{place} {name}" for place, name in pairs]
    batches = run_slices(offsets_of(regions.lengths)[:-1] // _BATCH_BASES)
    write_fasta(path, (genome.fetch(regions[batch], names[batch]) for batch in batches))


@contextmanager
def score_track(
    path: FilePath | None, space: SearchSpace
) -> Iterator[Callable[[ScoredTile], None]]:
    """Give the `on_tile` of a scan that writes each score to a bigWig, at its window's centre."""
    if path is None:
        yield lambda scored: None
        return

    def add(scored: ScoredTile) -> None:
        grid = scored.tile.grid
        is_scored = scored.scores != UNSCORED
        span = min(grid.step, grid.window)
        runs = [run for run in run_slices(is_scored) if is_scored[run.start]]
        firsts = scored.windows(np.array([run.start for run in runs], np.int64))
        starts = firsts.start + (grid.window - span) // 2
        for run, chrom, start in zip(runs, firsts.chrom.tolist(), starts.tolist(), strict=True):
            track.add(chrom, start, span, grid.step, scored.scores[run])

    with open_bigwig(path, space.genome) as track:
        yield add
