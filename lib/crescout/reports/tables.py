"""The results of the analyses, as tables."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from crescout.base.arrays import Floats
from crescout.formats.annotation import Annotation
from crescout.formats.regions import Regions
from crescout.genes.targets import CLASSES, NO_GENE, Targets

if TYPE_CHECKING:  # each command loads only the analysis that it runs
    from crescout.formats.variants import Variants
    from crescout.genes.overlaps import Agreement
    from crescout.model.calibration import Calibration
    from crescout.model.scoring import SequenceScores
    from crescout.prediction.variants import Effects, Mutagenesis
    from crescout.training.crossval import CrossValidation
    from crescout.training.metrics import Accuracy


def rounded(table: pl.DataFrame, digits: int) -> pl.DataFrame:
    """Return the table with so many significant digits, and NaN as missing."""
    return table.with_columns(pl.col(pl.Float64).fill_nan(None).round_sig_figs(digits))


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


def accuracy_table(accuracies: Sequence[Accuracy]) -> pl.DataFrame:
    """Return a row per method and class of negatives. A row with a baseline is a difference."""
    rows = []
    for accuracy in accuracies:
        row: dict[str, object] = {
            "method": accuracy.method,
            "baseline": accuracy.baseline,
            "negatives": accuracy.negatives,
        }
        for name, area in (("pr_auc", accuracy.pr_auc), ("roc_auc", accuracy.roc_auc)):
            row |= {name: area.mean, f"{name}_low": area.low, f"{name}_high": area.high}
            row[f"{name}_p"] = area.p_value if accuracy.baseline else np.nan
        row |= {"chance_pr_auc": accuracy.chance, "splits": accuracy.splits}
        if (trial := accuracy.trial) and trial.added:
            row |= {"added_motif": trial.added.name, "is_control": int(trial.is_control)}
        elif trial:
            row["training_positives"] = trial.size
        rows.append(row)
    table = pl.DataFrame(rows, schema_overrides={"baseline": pl.String}, infer_schema_length=None)
    return rounded(table, 4)


def fold_scores_table(result: CrossValidation) -> pl.DataFrame:
    """Return a row for each time that a method scored a test sequence."""
    parts = (
        pl.DataFrame({"name": part.names, "score": part.scores}).with_columns(
            pl.lit(part.class_name).alias("class"),
            is_positive=int(part.class_name == result.positive_class),
            method=pl.lit(part.method),
            fold=pl.lit(part.fold),
        )
        for part in result.scores
    )
    return rounded(pl.concat(parts), 10)


def curve_table(calibration: Calibration) -> pl.DataFrame:
    """Return a row per threshold that the calibration weighed."""
    curve, missing = calibration.curve, np.full(len(calibration.curve.recall), np.nan)
    title = (
        "precision_with_known_at_least" if calibration.is_lower_bound else "precision_with_known"
    )
    if calibration.background == "markov":
        title = "precision_against_markov"
    expectations = {
        title: curve.precision,
        "recall": curve.recall,
        "new_calls": curve.new_calls,
        "known_calls": curve.known_calls,
        "precision_of_new": missing if curve.new_precision is None else curve.new_precision,
        "share_called": curve.coverage.bases / curve.coverage.scanned
        if curve.coverage
        else missing,
    }
    table = rounded(pl.DataFrame(expectations), 4)
    return table.insert_column(0, pl.Series("threshold", curve.thresholds))


def targets_table(regions: Regions, annotation: Annotation, targets: Targets) -> pl.DataFrame:
    """Return a row per region and gene, with BED's coordinates."""
    places, has_gene = regions.intervals, pl.col("gene") != NO_GENE
    gene = pl.when(has_gene).then("gene")
    # Categories take a byte a row, and are not searched for text that is unsafe to write.
    strands = pl.Series([".", "+", "-"], dtype=pl.Enum([".", "+", "-"]))
    classes = pl.Series(CLASSES, dtype=pl.Enum(CLASSES))

    def of_region(column: pl.Series) -> pl.Expr:
        return pl.lit(column).gather(pl.col("region"))

    return pl.DataFrame(vars(targets)).select(
        of_region(regions.columns[0]).alias("#chrom"),
        start=of_region(pl.Series(places.start)),
        end=of_region(pl.Series(places.end)),
        name=of_region(regions.names),
        gene=pl.lit(annotation.names).gather(gene),
        gene_id=pl.lit(annotation.ids).gather(gene),
        gene_strand=pl.lit(strands.gather(annotation.genes.strands)).gather(gene),
        distance=pl.when(has_gene).then("distance"),
        **{"class": pl.when(has_gene).then(pl.lit(classes).gather(pl.col("locus_class")))},
    )


def gene_list(targets: pl.DataFrame) -> pl.DataFrame:
    """Return each gene of a `targets_table` once."""
    return targets.select(pl.col("gene").drop_nulls().unique(maintain_order=True))


def agreement_table(agreements: Sequence[Agreement]) -> pl.DataFrame:
    """Return a row per set, for the input regions and for the kept ones."""
    rows = [
        {
            "set": str(row.other.path),
            "role": row.role,
            "compared_with": row.stage,
            "regions": row.regions,
            "regions_overlapping": row.regions_overlapping,
            "precision": row.precision,
            "set_size": len(row.other),
            "set_overlapped": row.others_overlapped,
            "sensitivity": row.sensitivity,
        }
        for row in agreements
    ]
    return rounded(pl.DataFrame(rows), 4)
