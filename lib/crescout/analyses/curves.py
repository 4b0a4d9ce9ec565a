"""From counts of calls and of recalled positives to an expected precision."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import erfcx

from crescout.base.arrays import Floats, evenly_spaced
from crescout.base.errors import CrescoutError
from crescout.models.calibration import Calibration, Curve

_MAX_THRESHOLDS = 500
#: A precision that rests on fewer recalled positives than this is mostly luck.
_MIN_RECALLED = 5
_DRAWS = 10_000


def candidate_thresholds(scores: Floats) -> Floats:
    """Return rising thresholds to weigh. Recall changes only at a held-out score."""
    ranked = np.sort(scores)[::-1][min(_MIN_RECALLED, len(scores) // 2 + 1) - 1 :]
    return np.unique(np.append(ranked[evenly_spaced(len(ranked), _MAX_THRESHOLDS)], ranked[-1]))


def raw_precision(true: Floats, calls: Floats) -> Floats:
    """Return the share of true calls, at most 1; 0 where there are no calls."""
    return np.minimum(true / np.where(calls > 0, calls, np.inf), 1)


def true_calls(
    elements: float,
    known: int,
    held_out: int,
    recall: Floats,
    calls_each: Floats,
    new_calls: Floats,
) -> Floats:
    """Return the true calls if there are so many `elements`, each found one making `calls_each`."""
    found = _found_unknown(max(elements - known, 0), recall, held_out, new_calls / calls_each)
    return calls_each * (min(elements, known) * recall + found)


def precision_with(calibration: Calibration, elements: float) -> Floats:
    """Return the precision at each threshold if the sequence held this many true elements."""
    curve, known = calibration.curve, calibration.known_elements
    calls_each = np.where(curve.recall > 0, curve.known_calls / (known * curve.recall + 1e-12), 1)
    true = true_calls(
        elements, known, calibration.held_out, curve.recall, calls_each, curve.new_calls
    )
    highest = curve.thresholds[np.argmax(curve.precision == curve.precision[-1])]
    columns = curve.thresholds, curve.recall, curve.new_calls, curve.known_calls
    return build_curve(*columns, true, float(highest)).precision


def _found_unknown(unknown: float, recall: Floats, held_out: int, new_calls: Floats) -> Floats:
    """Return how many of the new calls are expected to be among the `unknown` true elements.

    That is `unknown * recall`, but it is uncertain and cannot exceed the calls. Where it comes
    close, luck is the likelier reason. So this is its posterior mean under a Beta(1, 2) prior on
    their precision, which matters only there.
    """
    mean = unknown * recall
    spread = np.sqrt(recall * (1 - recall) * (unknown + unknown**2 / held_out))
    room = (new_calls - mean) / np.maximum(spread, 1e-3)
    truncated_room = room + np.sqrt(2 / np.pi) / erfcx(-room / np.sqrt(2))
    return np.clip(mean - spread / np.maximum(truncated_room, 1e-9), 0, new_calls)


def build_curve(
    thresholds: Floats,
    recall: Floats,
    new_calls: Floats,
    known_calls: Floats,
    true: Floats | None,
    highest_trusted: float,
) -> Curve:
    """Return a curve whose precision never falls, and stays level above `highest_trusted`."""
    precision = np.full(len(thresholds), np.nan)
    if true is not None:
        calls = new_calls + known_calls
        trusted = slice(max(int(np.searchsorted(thresholds, highest_trusted, "right")), 1))
        raw = raw_precision(true, calls)[trusted]
        precision[trusted] = isotonic_regression(raw, weights=calls[trusted] + 1e-9).x
        precision[trusted.stop :] = precision[trusted.stop - 1]
    return Curve(thresholds, precision, recall, new_calls, known_calls)


def unreachable(wanted: float, best: float, is_lower_bound: bool) -> CrescoutError:
    """Return the error for a precision that no threshold gives."""
    reachable = f"{np.floor(best * 1000) / 1000:g}"
    return CrescoutError(
        f"no threshold gives a precision of {wanted:g}; the best is "
        f"{'at least ' * is_lower_bound}{reachable}. Lower --precision, or give the number of true "
        "elements, known or not, as --expected-elements"
    )


@dataclass(frozen=True)
class Expectation:
    """What a threshold should give, each as an estimate and the ends of its 95% interval."""

    precision: tuple[float, float, float]
    recall: tuple[float, float, float]


def expectation(calibration: Calibration, threshold: float | None = None) -> Expectation:
    """Return intervals from Jeffreys posteriors of the recall and of the number of new calls."""
    curve, total = calibration.curve, calibration.held_out
    row = int(curve.row_of(calibration.threshold if threshold is None else threshold))
    precision, recall = float(curve.precision[row]), float(curve.recall[row])
    rng = np.random.default_rng(0)
    recalls = rng.beta(recall * total + 0.5, (1 - recall) * total + 0.5, _DRAWS)
    gain = recalls / max(recall, 0.5 / total)
    calls = max(curve.new_calls[row] + curve.known_calls[row], 1)
    drawn_calls = rng.gamma(curve.new_calls[row] + 0.5, size=_DRAWS) + curve.known_calls[row] * gain
    precisions = np.minimum(precision * calls * gain / drawn_calls, 1)

    def with_interval(value: float, draws: Floats) -> tuple[float, float, float]:
        low, high = np.quantile(draws, [0.025, 0.975]).tolist()
        return value, min(low, value), max(high, value)

    return Expectation(with_interval(precision, precisions), with_interval(recall, recalls))
