"""Scores of sequences, effects of variants, and what each threshold gives, as tables."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from crescout.base.arrays import Floats
from crescout.formats.variants import Variants
from crescout.model.calibration import Calibration
from crescout.model.scoring import SequenceScores
from crescout.prediction.variants import Effects, Mutagenesis
from crescout.reports.tables import rounded


def scores_table(names: Sequence[str], scores: SequenceScores, percentiles: Floats) -> pl.DataFrame:
    """Return a row per sequence."""
    columns = {
        "name": pl.Series(names, dtype=pl.String),
        "score": scores.scores,
        "percentile": percentiles.round(1),
        "window_start": scores.window_starts,
        "window_end": scores.window_ends,
        "length": scores.lengths,
        "shorter_than_window": scores.is_short.astype(np.int8),
    }
    return rounded(pl.DataFrame(columns), 10)


def variants_table(variants: Variants, effects: Effects) -> pl.DataFrame:
    """Return a row per alternative allele."""
    rows = [
        (
            row.name or f"{row.place}:{row.ref}>{row.alt or '-'}",
            row.chromosome,
            row.position,
            row.ref,
            row.alt or "-",
        )
        for row in variants.rows
    ]
    kinds = {"name": str, "chrom": str, "position": int, "ref": str, "alt": str}
    return _with_effects(pl.DataFrame(rows, kinds, orient="row"), effects)


def mutagenesis_table(names: Sequence[str], changes: Mutagenesis) -> pl.DataFrame:
    """Return a row per change, with positions counted from 1 in each sequence."""
    bases = pl.Series(list("ACGT"))
    columns = {
        "name": pl.Series(names, dtype=pl.String).gather(changes.sequence),
        "position": changes.offset + 1,
        "ref": bases.gather(changes.ref),
        "alt": bases.gather(changes.alt),
    }
    return _with_effects(pl.DataFrame(columns), changes.effects)


def _with_effects(table: pl.DataFrame, effects: Effects) -> pl.DataFrame:
    columns = {
        "ref_score": effects.before,
        "alt_score": effects.after,
        "difference": effects.after - effects.before,
        "percentile": effects.percentiles.round(2),
    }
    return table.hstack(rounded(pl.DataFrame(columns), 8))


def curve_table(calibration: Calibration) -> pl.DataFrame:
    """Return a row per threshold that the calibration weighed."""
    curve = calibration.curve
    coverage = curve.coverage
    missing = np.full(len(curve.recall), np.nan)
    if calibration.background == "markov":
        title = "precision_against_markov"
    elif calibration.is_lower_bound:
        title = "precision_with_known_at_least"
    else:
        title = "precision_with_known"
    expectations = {
        title: curve.precision,
        "recall": curve.recall,
        "new_calls": curve.new_calls,
        "known_calls": curve.known_calls,
        "precision_of_new": missing if curve.new_precision is None else curve.new_precision,
        "share_called": coverage.bases / coverage.scanned if coverage else missing,
    }
    table = rounded(pl.DataFrame(expectations), 4)
    return table.insert_column(0, pl.Series("threshold", curve.thresholds))
