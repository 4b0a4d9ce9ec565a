"""What a motif screen found, in rows and in sentences."""

from collections.abc import Sequence
from dataclasses import dataclass

from crescout.motifs.generated import specificity
from crescout.training.auc import Estimate
from crescout.training.metrics import Accuracy

_MAX_SENTENCES = 10


@dataclass(frozen=True)
class Gain:
    """What a candidate adds to a method's PR AUC, and what each random motif like it does."""

    method: str
    motif: str
    negatives: str
    gain: Estimate
    controls: list[float]


def gains(of_trials: Sequence[Accuracy]) -> list[Gain]:
    """Return the candidates' gains against the first class of negatives, the largest first."""
    rows = [
        (row, row.trial.added.name, row.trial.is_control, specificity(row.trial.added))
        for row in of_trials
        if row.trial and row.trial.added and row.negatives == of_trials[0].negatives
    ]
    found = [
        Gain(
            row.method, name, row.negatives, row.pr_auc,
            [
                other.pr_auc.mean
                for other, _, is_random, like in rows
                if is_random and (other.method, like) == (row.method, kind)
            ],
        )
        for row, name, is_control, kind in rows
        if not is_control
    ]  # fmt: skip
    return sorted(found, key=lambda own: -own.gain.mean)


def screen_sentences(of_trials: Sequence[Accuracy]) -> list[str]:
    """Return what the best candidates gain, and how many random motifs gain less."""

    def sentence(own: Gain) -> str:
        gain, beaten = own.gain, sum(value < own.gain.mean for value in own.controls)
        interval = f" (95% interval {gain.low:+.3f} to {gain.high:+.3f})" * bool(
            gain.low <= gain.high
        )
        rank = f", which beats {beaten} of {len(own.controls)} random motifs" * bool(own.controls)
        return (
            f"Adding {own.motif} to {own.method} changes its PR AUC against {own.negatives} by "
            f"{gain.mean:+.3f}{interval}{rank}."
        )

    return [sentence(own) for own in gains(of_trials)[:_MAX_SENTENCES]]
