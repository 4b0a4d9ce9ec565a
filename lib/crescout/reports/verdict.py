"""What to expect of a threshold, in plain sentences."""

from crescout.analyses.predictions import Predictions
from crescout.models.calibration import Calibration


def _with_interval(value: float, low: float, high: float) -> str:
    return f"{value:.0%} (95% interval {low:.0%} to {high:.0%})"


def calibration_sentences(calibration: Calibration) -> list[str]:
    """Return the threshold, then its recall and precision, and what they rest on."""
    from crescout.analyses.curves import expectation  # a scan need not wait for SciPy

    expected = expectation(calibration)
    sentences = [
        f"The threshold is {calibration.threshold:.6g} (rule: {calibration.rule}).",
        f"It finds {_with_interval(*expected.recall)} of {calibration.held_out:,} positives "
        "when they are held out of training.",
    ]
    if not calibration.has_precision:
        return [
            *sentences,
            "No known element lies in the scanned sequence, so there is no precision and the "
            "predictions are only ranked. To estimate one, give --expected-elements.",
        ]
    precision = _with_interval(*expected.precision)
    if calibration.background == "markov":
        basis = (
            f"Against random Markov sequence, its precision is {precision}. "
            "In the real genome it is far lower."
        )
    elif calibration.is_lower_bound:
        basis = (
            f"Its precision is at least {precision}: this counts only the "
            f"{calibration.known_elements:,} known elements as true, and every discovery as false."
        )
    else:
        basis = (
            f"Its precision is {precision}, if the scanned sequence holds "
            f"{calibration.expected_elements:,g} true elements."
        )
    return [*sentences, basis]


def count_sentence(predictions: Predictions) -> str:
    """Return how many predictions there are, with the known and the new apart."""
    known = int(predictions.is_known.sum())
    return (
        f"{len(predictions):,} predictions: {len(predictions) - known:,} new, "
        f"and {known:,} on a training positive."
    )
