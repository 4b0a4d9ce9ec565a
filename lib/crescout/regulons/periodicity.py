"""Whether a regulon's units lie at a period along the chromosome, or close together."""

from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Floats, Ints
from crescout.regulons import solenoid
from crescout.regulons.views import Promoters

_SHUFFLES, LEVEL = 199, 0.05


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
    def of(cls, promoters: Promoters, targets: Ints, rng: np.random.Generator) -> "Periodicity":
        """Measure the targets on the longest replicon."""
        places, periods = promoters.places(targets), solenoid.periods_of(promoters.length)
        scores, everywhere = (
            solenoid.spectrum(places, periods),
            np.unique(promoters.positions[promoters.positions >= 0]),
        )

        def random_places() -> Ints:
            """Return as many distinct places, at the density that units have."""
            drawn = solenoid.distinct_places(rng.permutation(everywhere)[: 2 * len(targets)])
            return rng.permutation(drawn)[: len(places)]

        shuffled = np.array([solenoid.spectrum(random_places(), periods) for _ in range(_SHUFFLES)])
        highest, best = (
            shuffled[:, 1:].max(axis=1, initial=0),
            solenoid.best_periods(scores, periods, 1),
        )
        peak = scores[periods == best[0]][0] if len(best) else -np.inf
        return cls(
            places,
            periods,
            scores,
            float(np.quantile(highest, 1 - LEVEL)),
            float(best[0]) if len(best) else np.nan,
            (1 + np.count_nonzero(highest >= peak)) / (1 + _SHUFFLES),
            (1 + np.count_nonzero(shuffled[:, 0] >= scores[0])) / (1 + _SHUFFLES),
        )
