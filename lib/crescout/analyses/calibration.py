"""Choosing a model's threshold against the real genome."""

from dataclasses import replace

import numpy as np

from crescout.analyses.calls import CallCounter, CallCounts, TopCalls
from crescout.analyses.curves import build_curve, candidate_thresholds, true_calls, unreachable
from crescout.analyses.examples import Examples
from crescout.analyses.held_out import Evidence, gather_evidence
from crescout.analyses.markov_calibration import calibrate_on_markov
from crescout.analyses.requests import Goal
from crescout.analyses.search_space import SearchSpace
from crescout.analyses.track_levels import levels_in
from crescout.base.arrays import Floats, Ints
from crescout.base.errors import CrescoutError, UsageError
from crescout.base.workers import Workers
from crescout.models.calibration import Calibration, Curve
from crescout.models.model import Model
from crescout.models.scan import Scanner, require_windows

#: A weak model has its best recall per call when it calls nearly everything, which helps no one.
_MAX_SHARE_CALLED = 0.5
#: A precision that rests on fewer calls than this is mostly luck.
_MIN_CALLS = 15


def calibrate(
    model: Model,
    space: SearchSpace,
    goal: Goal | None = None,
    positives: Examples | None = None,
    workers: Workers | None = None,
) -> Model:
    """Return the model with a threshold. `positives` are known elements that did not train it."""
    goal, workers = goal or Goal(), workers or Workers()
    require_windows(model.scorer, space.genome)
    if model.scorer.signals and goal.background == "markov":
        raise UsageError("random sequence has no signal; leave out --against markov")
    evidence = gather_evidence(model, space, positives, workers)
    run = calibrate_on_markov if goal.background == "markov" else _calibrate_on_genome
    threshold, rule, curve = run(model.scanner(workers), space, evidence, goal)
    calibration = Calibration(
        threshold,
        rule,
        goal.background,
        curve,
        evidence.n_known,
        goal.expected_elements,
        len(evidence.scores),
        np.unique(space.signatures),
        levels_in(model.scorer, space.genome),
    )
    return replace(model, calibration=calibration)


def _calibrate_on_genome(
    scanner: Scanner, space: SearchSpace, evidence: Evidence, goal: Goal
) -> tuple[float, str, Curve]:
    expected = goal.expected_elements or evidence.n_known
    if not expected and goal.precision:
        raise CrescoutError(
            "no known element lies in the scanned sequence, so there is no precision to aim for; "
            "give the number of true elements as --expected-elements, or ask for the --top calls"
        )
    if not expected and goal.top is None and goal.false_positives is None:
        goal = replace(goal, top=len(evidence.scores))
    candidates = candidate_thresholds(evidence.scores)
    fixed = _counted_threshold(scanner, space, evidence, goal)
    thresholds = np.union1d(candidates, [fixed[0]]) if fixed else candidates
    counts = _count_calls(scanner, space, evidence, thresholds)

    recall = evidence.recalled(thresholds) / len(evidence.scores)
    if evidence.n_known:
        # The held-out scores are other fits'. This one finds no more than it does of its own.
        recall = np.minimum(recall, counts.elements / evidence.n_known)
    # Close elements share a call. The known ones say how often; they are counted at the held-out
    # recall, since the model calls its own training positives more readily than any others.
    calls_per_element = np.where(
        counts.elements > 0, counts.known / np.maximum(counts.elements, 1), 1
    )
    new_calls, held_out = counts.new.astype(np.float64), len(evidence.scores)
    true = true_calls(expected, evidence.n_known, held_out, recall, calls_per_element, new_calls)
    calls = counts.new + counts.known
    highest_trusted = min(candidates[-1], _highest_with_enough(thresholds, calls, evidence))
    curve = build_curve(
        thresholds,
        recall,
        new_calls,
        evidence.n_known * recall * calls_per_element,
        true if expected else None,
        highest_trusted,
    )
    if fixed:
        return *fixed, curve
    if goal.precision:
        if not len(reached := np.flatnonzero(curve.precision >= goal.precision - 1e-12)):
            raise unreachable(goal.precision, curve.precision[-1], not goal.expected_elements)
        return float(thresholds[reached[0]]), f"precision {goal.precision:g}", curve
    merit = recall**2 / np.maximum(curve.new_calls + curve.known_calls, 1)
    is_selective = counts.bases <= max(
        _MAX_SHARE_CALLED * space.stretches.lengths.sum(), counts.bases[-1]
    )
    merit *= is_selective * np.where(thresholds <= highest_trusted, 1, 1e-9)
    return float(thresholds[np.argmax(merit)]), "best recall^2 / calls", curve


def _highest_with_enough(thresholds: Floats, calls: Ints, evidence: Evidence) -> float:
    """Return the highest threshold with enough calls to base a precision on."""
    enough = np.flatnonzero(calls >= min(_MIN_CALLS, evidence.n_known, calls.max()))
    return float(thresholds[enough[-1]])


def _counted_threshold(
    scanner: Scanner, space: SearchSpace, evidence: Evidence, goal: Goal
) -> tuple[float, str] | None:
    """Return the threshold and rule for a goal that is a number of calls."""
    if goal.top is not None:
        return _top(scanner, space, goal.top).finish()[0], f"top {goal.top}"
    if goal.false_positives is None:
        return None
    # Any call away from the known elements may be false, so this errs on the safe side.
    elsewhere = replace(space, stretches=space.stretches.without(evidence.known)[0])
    too_low, _ = _top(scanner, elsewhere, int(goal.false_positives) + 1).finish()
    return float(np.nextafter(too_low, np.inf)), f"at most {goal.false_positives:g} false positives"


def _top(scanner: Scanner, space: SearchSpace, count: int) -> TopCalls:
    top = TopCalls(count)
    for windows in scanner.map(
        top.candidates, space.genome, space.targets(scanner.grid), "Ranking"
    ):
        top.add(windows)
    return top


def _count_calls(
    scanner: Scanner, space: SearchSpace, evidence: Evidence, thresholds: Floats
) -> CallCounts:
    counter = CallCounter(thresholds, evidence.known, evidence.element_length + 2 * scanner.window)
    targets = space.targets(scanner.grid)
    for windows, levels in scanner.map(counter.levels, space.genome, targets, "Calibrating"):
        counter.add(windows, levels)
    return counter.finish()
