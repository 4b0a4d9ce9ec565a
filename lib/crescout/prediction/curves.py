"""From counts of calls and of recalled positives to an expected precision."""

import numpy as np
from scipy.optimize import isotonic_regression

from crescout.base.arrays import Floats, evenly_spaced
from crescout.base.errors import CrescoutError
from crescout.model.calibration import Curve

_MAX_THRESHOLDS = 250
#: A precision that rests on fewer recalled positives than this is mostly luck.
_MIN_RECALLED = 5


def candidate_thresholds(scores: Floats) -> Floats:
    """Return ascending thresholds to weigh. Recall changes only at a held-out score."""
    ranked = np.sort(scores)[::-1][min(_MIN_RECALLED, len(scores) // 2 + 1) - 1 :]
    return np.unique(np.append(ranked[evenly_spaced(len(ranked), _MAX_THRESHOLDS)], ranked[-1]))


def raw_precision(true_calls: Floats, calls: Floats) -> Floats:
    """Return the share of true calls, at most 1; 0 where there are no calls."""
    return np.minimum(true_calls / np.where(calls > 0, calls, np.inf), 1)


def build_curve(
    thresholds: Floats,
    recall: Floats,
    new_calls: Floats,
    known_calls: Floats,
    true_calls: Floats | None,
    highest_trusted: float,
) -> Curve:
    """Return a curve whose precision never falls, and stays level above `highest_trusted`."""
    precision = np.full(len(thresholds), np.nan)
    if true_calls is not None:
        calls = new_calls + known_calls
        trusted = slice(max(int(np.searchsorted(thresholds, highest_trusted, "right")), 1))
        raw = raw_precision(true_calls, calls)[trusted]
        precision[trusted] = isotonic_regression(raw, weights=calls[trusted] + 1e-9).x
        precision[trusted.stop :] = precision[trusted.stop - 1]
    return Curve(
        thresholds=thresholds,
        precision=precision,
        recall=recall,
        new_calls=new_calls,
        known_calls=known_calls,
    )


def unreachable(wanted: float, best: float, *, is_lower_bound: bool) -> CrescoutError:
    """Return the error for a precision that no threshold gives."""
    reachable = f"{np.floor(best * 1000) / 1000:g}"
    if is_lower_bound:
        reachable = f"at least {reachable}"
    return CrescoutError(
        f"no threshold gives a precision of {wanted:g}; the best is {reachable}. "
        "Lower --precision, or give the number of true elements, known or not, as "
        "--expected-elements"
    )
