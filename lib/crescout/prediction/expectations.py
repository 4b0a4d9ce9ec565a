"""What to expect of one threshold, with the uncertainty."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from crescout.base.arrays import Floats
from crescout.model.calibration import Calibration
from crescout.prediction.new_precision import new_precision

_DRAWS = 10_000
#: Numbers of unknown elements to suppose, per known one.
_UNKNOWN_PER_KNOWN = (0.01, 0.03, 0.1, 0.3, 1, 3, 10)
#: Of those numbers that the calls allow, so many of the largest are shown.
_SUPPOSED = 3


class Bounded(NamedTuple):
    """An estimate, and the ends of its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Expectation:
    """The recall, and the precision of all calls and of the new ones; NaN where unknown."""

    recall: Bounded
    precision: Bounded
    new_precision: Bounded


def expectation(calibration: Calibration, threshold: float) -> Expectation:
    """Return intervals from Jeffreys posteriors of the recall and of the number of new calls."""
    curve = calibration.curve
    total = calibration.held_out
    row = int(curve.row_of(threshold))
    precision = float(curve.precision[row])
    recall = float(curve.recall[row])
    of_new = np.nan if curve.new_precision is None else float(curve.new_precision[row])
    rng = np.random.default_rng(0)
    recalls = rng.beta(recall * total + 0.5, (1 - recall) * total + 0.5, _DRAWS)
    gain = recalls / max(recall, 0.5 / total)
    new_calls = rng.gamma(curve.new_calls[row] + 0.5, size=_DRAWS)
    calls = max(curve.new_calls[row] + curve.known_calls[row], 1)
    precisions = precision * calls * gain / (new_calls + curve.known_calls[row] * gain)
    new_precisions = of_new * max(curve.new_calls[row], 1) * gain / new_calls

    def bounded(value: float, draws: Floats) -> Bounded:
        low, high = np.quantile(np.minimum(draws, 1), [0.025, 0.975]).tolist()
        return Bounded(value, min(low, value), max(high, value))

    return Expectation(
        recall=bounded(recall, recalls),
        precision=bounded(precision, precisions),
        new_precision=bounded(of_new, new_precisions),
    )


def supposed_precisions(calibration: Calibration, threshold: float) -> dict[int, Floats]:
    """Return the new calls' precision at every threshold, for a few numbers of unknown elements.

    A number is passed over if so many would give more new calls at `threshold` than there are.
    """
    curve = calibration.curve
    known = calibration.known_elements
    row = int(curve.row_of(threshold))
    base = known or calibration.held_out
    numbers = sorted({max(int(float(f"{base * factor:.1g}")), 1) for factor in _UNKNOWN_PER_KNOWN})
    possible = [count for count in numbers if count * curve.recall[row] <= curve.new_calls[row]]
    found = known * curve.recall
    calls_each = np.divide(curve.known_calls, found, out=np.ones(len(found)), where=found > 0)
    return {
        count: new_precision(
            count,
            known=known,
            held_out=calibration.held_out,
            recall=curve.recall,
            new_calls=curve.new_calls,
            calls_each=calls_each,
        )
        for count in possible[-_SUPPOSED:] or numbers[:1]
    }
