"""What to expect of a model and of a threshold, in plain sentences."""

from collections.abc import Sequence

from crescout.analyses.judging import judge
from crescout.analyses.predictions import Predictions
from crescout.models.calibration import Calibration
from crescout.models.validation import Tested


def _with_interval(value: float, low: float, high: float) -> str:
    return f"{value:.0%} (95% interval {low:.0%} to {high:.0%})"


def calibration_sentences(calibration: Calibration, threshold: float | None = None) -> list[str]:
    """Return a threshold (by default the chosen one), its recall and precision, and their basis."""
    from crescout.analyses.curves import expectation  # a scan need not wait for SciPy

    is_chosen = threshold in (None, calibration.threshold)
    expected, rule = expectation(calibration, threshold), f" (rule: {calibration.rule})" * is_chosen
    recall = (
        f"It finds {_with_interval(*expected.recall)} of {calibration.held_out:,} positives "
        "when they are held out of training."
    )
    chosen = f"The threshold is {calibration.threshold if is_chosen else threshold:.6g}{rule}."
    if not calibration.has_precision:
        return [
            "No known element lies in the scanned sequence, so there is no precision and the "
            "predictions are only ranked. To estimate one, give --expected-elements.",
            chosen,
            recall,
        ]
    precision = _with_interval(*expected.precision)
    if calibration.background == "markov":
        basis = (
            f"Against random Markov sequence, its precision is {precision}. "
            "In the real genome it is far lower."
        )
    elif calibration.is_lower_bound:
        basis = (
            f"Its precision, the share of predictions that are right, is at least {precision}: "
            "this counts only the "
            f"{calibration.known_elements:,} known elements as true, and every discovery as false."
        )
    else:
        basis = (
            f"Its precision is {precision}, if the scanned sequence holds "
            f"{calibration.expected_elements:,g} true elements."
        )
    return [chosen, basis, recall]


def count_sentence(predictions: Predictions) -> str:
    """Return how many predictions there are, with the known and the new apart."""
    known = int(predictions.is_known.sum())
    return (
        f"{len(predictions):,} predictions: {len(predictions) - known:,} new, "
        f"and {known:,} on a training positive."
    )


def scan_sentences(predictions: Predictions) -> list[str]:
    """Return what to expect of the threshold that a scan used."""
    calibration, threshold = predictions.calibration, predictions.threshold
    if calibration is None:
        return ["The model is not calibrated on this genome, so the predictions are only ranked."]
    if threshold is not None and calibration.curve.row_of(threshold) < 0:
        return [f"The threshold of {threshold:.6g} is under all that the calibration measured."]
    return calibration_sentences(calibration, threshold)


def standing_sentence(tested: Sequence[Tested], subject: str = "The model") -> str:
    """Return how well held-out positives are told from the first class of negatives."""
    standing = judge(*tested[:2])
    return (
        f"{subject} ranks an unseen positive above a negative ({standing.negatives}) "
        f"{standing.roc_auc:.0%} of the time. GC content alone does so {standing.gc_roc_auc:.0%} "
        "of the time, and chance 50%."
    )


def standing_warnings(tested: Sequence[Tested], subject: str = "The model") -> list[str]:
    """Return a warning if chance or GC content would do as well."""
    standing = judge(*tested[:2])
    if not standing.beats_chance:
        return [
            f"{subject} is no better than chance on sequences that it did not see. Do not use its "
            "predictions: the positives are too few, or share nothing that it can learn."
        ]
    if not standing.beats_gc:
        return [
            f"{subject} is no better than GC content alone, as far as these data can show. Its "
            "predictions may be just regions of like GC content; try --background genomic-gc."
        ]
    return []
