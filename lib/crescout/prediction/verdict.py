"""What to expect of a model and of its calls, in plain sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from crescout.base.errors import quoted
from crescout.model.calibration import Calibration
from crescout.model.model import Model
from crescout.model.training_record import ValueTraining
from crescout.prediction.evidence import element_scores
from crescout.prediction.expectations import Bounded, expectation, supposed_precisions
from crescout.prediction.predictions import Predictions
from crescout.prediction.thresholds import recall_by_chance
from crescout.training.baselines import is_better_than_chance
from crescout.training.model_verdict import model_warnings

if TYPE_CHECKING:  # a scan need not wait for polars
    from crescout.prediction.support import Support


@dataclass(frozen=True)
class _Called:
    """How much a threshold calls."""

    bases: int
    new_bases: int
    new_calls: int
    scanned: int

    def sentence(self) -> str:
        return (
            f"The calls cover {_megabases(self.bases)}, which is "
            f"{_percent(self.bases / self.scanned)} of the {_megabases(self.scanned)} scanned. "
            f"The new calls alone cover {_percent(self.new_bases / self.scanned)}."
        )

    def recall_by_chance(self, model: Model) -> float:
        free_bases = self.scanned - self.bases + self.new_bases
        length = int(model.training.fingerprints.lengths.mean())
        return recall_by_chance(self.new_bases, self.new_calls, free_bases, length)


def all_warnings(model: Model) -> list[str]:
    """Return the warnings of a model's training and of its calibration."""
    warnings = model_warnings(model)
    calibration = model.calibration
    if calibration and calibration.is_outdated:
        warnings.append(
            "The model's threshold is from crescout 0.1.0, whose default could give far too many "
            "calls. Run calibrate-threshold on it again."
        )
    return warnings + calibration.warnings if calibration else warnings


def calibration_sentences(model: Model) -> list[str]:
    """Return a calibrated model's threshold, and what its calls will be like."""
    calibration = model.calibration
    assert calibration
    if (threshold := calibration.threshold) is None:
        return [_no_calls_sentence(calibration)]
    sentences = [_threshold_sentence(calibration, threshold)]
    sentences += _two_precisions(calibration, threshold)
    curve = calibration.curve
    by_chance = None
    if coverage := curve.coverage:
        row = curve.row_of(threshold)
        called = _Called(
            bases=int(coverage.bases[row]),
            new_bases=int(coverage.new_bases[row]),
            new_calls=int(curve.new_calls[row]),
            scanned=coverage.scanned,
        )
        sentences.append(called.sentence())
        by_chance = called.recall_by_chance(model)
    return sentences + _accuracy_sentences(model, calibration, threshold, by_chance)


class ScanVerdict(NamedTuple):
    """Sentences on a scan."""

    found: list[str]
    trust: list[str]
    threshold: list[str]


def scan_verdict(model: Model, predictions: Predictions) -> ScanVerdict:
    """Return how many predictions there are, what they cover, and how far to trust them."""
    calibration = predictions.calibration
    threshold = predictions.threshold
    known = int(predictions.is_known.sum())
    lengths = predictions.regions.lengths
    sentences = [
        f"{len(predictions):,} predictions: {len(predictions) - known:,} new, "
        f"and {known:,} on elements that you gave as known."
    ]
    if threshold is None:
        assert model.calibration
        return ScanVerdict([*sentences, _no_calls_sentence(model.calibration)], [], [])
    new = lengths[~predictions.is_known]
    called = _Called(
        bases=int(lengths.sum()),
        new_bases=int(new.sum()),
        new_calls=len(new),
        scanned=predictions.scanned_bases,
    )
    sentences.append(called.sentence())
    if isinstance(model.training, ValueTraining):
        return ScanVerdict(sentences, [_value_threshold_sentence(model.training, threshold)], [])
    by_chance = called.recall_by_chance(model)
    if calibration and calibration.curve.row_of(threshold) >= 0:
        sentences += _two_precisions(calibration, threshold)
        trust = _accuracy_sentences(model, calibration, threshold, by_chance)
        return ScanVerdict(sentences, trust, [_threshold_sentence(calibration, threshold)])
    scores = element_scores(model.training)
    recall = float(np.mean(scores >= threshold))
    reason = "Run calibrate-threshold on this sequence to check it and to estimate a precision."
    if calibration:
        reason = "The calibration did not measure so low a threshold, so there is no precision."
    found = _recall_sentence(f"{recall:.0%}", len(scores))
    found += _versus_chance(recall, by_chance, is_measured=calibration is not None)
    return ScanVerdict(sentences, [found], [f"The threshold is {threshold:.6g}. {reason}"])


def support_sentences(supports: Sequence[Support]) -> list[str]:
    """Return how enriched the new calls are in each kind of other evidence."""
    return [
        f"{support.call_share:.0%} of the new calls overlap {support.evidence}, against "
        f"{_percent(support.background_share)} of random regions with similar length, GC content "
        f"and repeats. They are enriched {support.enrichment:.1f} times "
        f"(p = {support.p_value:.1g})."
        for support in supports
    ]


def _value_threshold_sentence(training: ValueTraining, threshold: float) -> str:
    """Say what the measured sequences that would have been called really had."""
    title, held_out = quoted(training.scale.title), training.held_out
    sentence = f"Each call has a window with a predicted {title} of at least {threshold:.4g}."
    reached = held_out.measured[held_out.predicted >= threshold]
    if not len(reached):
        return f"{sentence} No measured sequence is predicted so high, so this is untested."
    return (
        f"{sentence} Of the measured sequences, {len(reached):,} get such a prediction when they "
        f"are held out of training. Their median measurement is {np.median(reached):.4g}, against "
        f"{np.median(held_out.measured):.4g} for all sequences. Predictions for DNA that is unlike "
        "the measured sequences may be less accurate."
    )


def _no_calls_sentence(calibration: Calibration) -> str:
    return (
        f"There are no calls by default, because {calibration.rule}. "
        "To list the best-scoring regions anyway, say how many you want with --top."
    )


def _threshold_sentence(calibration: Calibration, threshold: float) -> str:
    if threshold != calibration.threshold:
        return f"The threshold is {threshold:.6g}."
    return f"The threshold is {threshold:.6g} (rule: {calibration.rule})."


def _two_precisions(calibration: Calibration, threshold: float) -> list[str]:
    """Set the precision that the user asked for beside that of the new calls.

    It is easy to ask for the first and expect the second, which can be many times lower.
    """
    was_asked = calibration.rule.startswith("precision ") and threshold == calibration.threshold
    counts_known = calibration.background == "genome" and calibration.known_elements > 0
    if not (was_asked and counts_known):
        return []
    curve = calibration.curve
    row = curve.row_of(threshold)
    at_least = "at least " if calibration.is_lower_bound else ""
    of_all = (
        "The precision that you asked for is that of all calls, including those on your known "
        f"elements: it is {at_least}{curve.precision[row]:.0%}."
    )
    if not curve.new_calls[row]:
        return [of_all]
    if curve.new_precision is not None:
        of_new = f"is {curve.new_precision[row]:.0%}. Plan experiments by this second figure."
    elif calibration.is_lower_bound:
        cases = list(supposed_precisions(calibration, threshold).items())
        count, precisions = cases[len(cases) // 2]
        of_new = (
            f"can be far lower: it would be {precisions[row]:.0%} if {count:,} of the elements "
            "were still unknown. To estimate it, give --expected-elements."
        )
    else:
        of_new = "can be far lower."
    return [f"{of_all} The precision of the new calls alone {of_new}"]


def _recall_sentence(share: str, held_out: int) -> str:
    return (
        f"Your {held_out:,} positives were each scored by a model that was not trained on them. "
        f"The threshold finds {share} of them."
    )


def _versus_chance(recall: float, by_chance: float | None, *, is_measured: bool) -> str:
    if not by_chance:
        return ""
    ratio = recall / by_chance
    if ratio > 10:
        times = f"{ratio:,.0f} times"
    elif ratio > 1.05:
        times = f"{ratio:.1f} times"
    else:
        times = "no"
    at_random = (
        f" Random regions, as many and as long as the new calls, would find {_percent(by_chance)}"
    )
    if is_measured:
        return f"{at_random}, so the calls are {times} better than chance."
    return (
        f"{at_random}. So the calls are {times} better than chance, provided that the scanned "
        "sequence has elements of this kind at all, which is not known."
    )


def _accuracy_sentences(
    model: Model, calibration: Calibration, threshold: float, by_chance: float | None
) -> list[str]:
    """Return the recall, the precision of the new calls, and that of all calls."""
    expected = expectation(calibration, threshold)
    recall = _recall_sentence(_with_interval(expected.recall), calibration.held_out)
    recall += _versus_chance(
        expected.recall.value, by_chance, is_measured=calibration.known_elements > 0
    )
    if calibration.background == "markov":
        precision = _with_interval(expected.precision)
        against = f"Against random Markov sequence, the precision is {precision}."
        return [recall, f"{against} In the real genome it is far lower."]
    sentences = [recall]
    known = calibration.known_elements
    if not calibration.curve.new_calls[calibration.curve.row_of(threshold)]:
        sentences.append("No call is new.")
    elif not is_better_than_chance(model.class_training().held_out):
        sentences.append(
            "The new calls get no precision, since the model is no better than chance."
        )
    elif calibration.curve.new_precision is not None:
        sentences.append(
            f"Of the new calls, {_with_interval(expected.new_precision)} should be true, if the "
            f"scanned sequence holds {calibration.expected_elements:,.0f} elements, known or not."
        )
    else:
        sentences.append(_what_if_sentence(calibration, threshold))
    if not known:
        sentences.append(
            "No known element lies in the scanned sequence, so there is no precision for all "
            "calls together. Elements are assumed to be found as often here as in training."
        )
    elif calibration.is_lower_bound:
        sentences.append(
            "Counting the calls on known elements too, the precision is at least "
            f"{_with_interval(expected.precision)}. This lower bound counts only the {known:,} "
            "known elements as true, so it does not tell you whether a new call is true."
        )
    else:
        sentences.append(
            "Counting the calls on known elements too, the precision is "
            f"{_with_interval(expected.precision)}."
        )
    return sentences


def _what_if_sentence(calibration: Calibration, threshold: float) -> str:
    row = calibration.curve.row_of(threshold)
    cases = [
        f"{precisions[row]:.0%} if {count:,} were unknown"
        for count, precisions in supposed_precisions(calibration, threshold).items()
    ]
    return (
        "How many of the new calls are true depends on how many elements are still unknown. The "
        f"share of true ones (the precision) would be {'; '.join(cases)}. To get a precision for "
        "each call, estimate the total number of elements, known and unknown, and give it as "
        "--expected-elements."
    )


def _with_interval(estimate: Bounded) -> str:
    value, low, high = estimate
    return f"{value:.0%} (95% interval {low:.0%} to {high:.0%})"


def _percent(share: float) -> str:
    return f"{share:.2%}" if share < 0.01 else f"{share:.1%}"


def _megabases(bases: int) -> str:
    return f"{np.format_float_positional(bases / 1e6, 3, fractional=False, trim='-')} Mb"
