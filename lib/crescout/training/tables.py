"""The results of a cross-validation, as tables."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from crescout.reports.tables import rounded
from crescout.training.crossval import CrossValidation
from crescout.training.metrics import Accuracy


def accuracy_table(accuracies: Sequence[Accuracy]) -> pl.DataFrame:
    """Return a row per method and class of negatives. A row with a baseline is a difference."""
    rows = []
    for accuracy in accuracies:
        row: dict[str, object] = {
            "method": accuracy.method,
            "baseline": accuracy.baseline,
            "negatives": accuracy.negatives,
        }
        for name, auc in (("pr_auc", accuracy.pr_auc), ("roc_auc", accuracy.roc_auc)):
            row |= {name: auc.mean, f"{name}_low": auc.low, f"{name}_high": auc.high}
            row[f"{name}_p"] = auc.p_value if accuracy.baseline else np.nan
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
