"""The options of the PREdictor and of its baseline, and what they can do."""

from collections.abc import Sequence

from crescout.base.errors import UsageError
from crescout.features.names import MAX_PAIR_DISTANCE, PAIR_DISTANCE
from crescout.methods.options import LogOddsSettings, OccurrenceSettings
from crescout.model.options import Option

PAIRINGS = ("between-ends", "no-overlap", "no-same-motif", "no-mixed")


class PairSettings(OccurrenceSettings):
    """Which pairs of motif occurrences count."""

    pair_distance = Option(
        PAIR_DISTANCE,
        "of the PREdictor",
        group="published methods",
        unit="BP",
        limits=(0, MAX_PAIR_DISTANCE),
    )
    pairing: Option[Sequence[str]] = Option(
        (),
        f"of the PREdictor: any of {', '.join(PAIRINGS)}",
        group="published methods",
        unit="RULE",
        choices=PAIRINGS,
    )

    published_negatives = ("markov",)
    is_threaded = True

    def check(self) -> None:
        super().check()
        if {"no-same-motif", "no-mixed"} <= set(self.pairing):
            raise UsageError("--pairing leaves no pairs; allow the same motif, or mixed ones")


class Predictor(PairSettings, LogOddsSettings):
    """Each pair of motifs is weighed by its log-odds."""

    method = "predictor"


class DummyPredictor(PairSettings):
    """Every pair weighs 1: the baseline of Bredesen and Rehmsmeier 2019."""

    method = "dummy-predictor"
