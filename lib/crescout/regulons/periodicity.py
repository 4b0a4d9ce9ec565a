"""Whether a regulon's units lie at a period along the chromosome, or close together."""

from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Floats, Ints
from crescout.regulons import solenoid
from crescout.regulons.solenoid import PERIODIC, PROXIMITY
from crescout.regulons.views import Promoters

_SHUFFLES = 199
#: A period is significant at this p-value or under.
LEVEL = 0.05


@dataclass(frozen=True)
class Periodicity:
    """A spectrum. Its p-values are against as many random units, and allow for every period."""

    places: Ints
    periods: Floats
    scores: Floats
    #: What the highest peak of random units exceeds one time in twenty.
    chance_level: float
    #: NaN if the spectrum has no peak.
    period: float
    p_value: float
    proximity_p_value: float

    @classmethod
    def of(cls, promoters: Promoters, targets: Ints, rng: np.random.Generator) -> Periodicity:
        """Measure the targets on the longest replicon."""
        places = promoters.places(targets)
        periods = solenoid.periods_of(promoters.length)
        scores = solenoid.spectrum(places, periods)
        everywhere = np.unique(promoters.positions[promoters.positions >= 0])

        def random_places() -> Ints:
            """Return as many distinct places, at the density that units have."""
            drawn = solenoid.distinct_places(rng.permutation(everywhere)[: 2 * len(targets)])
            return rng.permutation(drawn)[: len(places)]

        shuffled = np.array([solenoid.spectrum(random_places(), periods) for _ in range(_SHUFFLES)])
        shuffled_peaks = shuffled[:, PERIODIC].max(axis=1, initial=0)
        period = np.nan
        peak = -np.inf
        if len(best := solenoid.best_periods(scores, periods, 1)):
            period = float(best[0])
            peak = scores[periods == period][0]
        return cls(
            places=places,
            periods=periods,
            scores=scores,
            chance_level=float(np.quantile(shuffled_peaks, 1 - LEVEL)),
            period=period,
            p_value=_p_value(peak, shuffled_peaks),
            proximity_p_value=_p_value(scores[PROXIMITY], shuffled[:, PROXIMITY]),
        )


def _p_value(observed: float, shuffled: Floats) -> float:
    return (1 + int(np.count_nonzero(shuffled >= observed))) / (1 + len(shuffled))
