"""The published calibrations, against random sequence as long as the genome.

Random sequence is far easier to reject than real DNA, so their figures do not hold for a real scan.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from crescout.base.arrays import Floats, batch_sizes
from crescout.base.intervals import Intervals
from crescout.base.randomness import random_stream
from crescout.base.sequences import Sequences
from crescout.base.workers import Workers
from crescout.examples.markov import MarkovChain
from crescout.model.calibration import Curve
from crescout.model.scan import Scanner
from crescout.prediction.calls import TopCalls, concatenated
from crescout.prediction.curves import build_curve, candidate_thresholds, raw_precision, unreachable
from crescout.prediction.evidence import Evidence
from crescout.prediction.search_space import SearchSpace
from crescout.prediction.settings import Goal
from crescout.prediction.thresholds import Choice

PUBLISHED_PRECISION = 0.8
_BATCH_BASES = 1 << 21


class _Batch(NamedTuple):
    """Some sequences of a random genome, which one thread draws and scores."""

    number: int
    n_sequences: int


def calibrate_on_markov(
    scanner: Scanner, space: SearchSpace, evidence: Evidence, goal: Goal
) -> tuple[Choice, Curve]:
    """Return a threshold, its rule, and the curve against Markov sequence."""
    chain = MarkovChain.fit(space.genome, space.stretches, goal.markov_order, scanner.workers)
    size = int(space.stretches.lengths.sum())
    length = max(scanner.window, evidence.element_length)
    batches = _batches(max(size // length, 1), length, goal.repeats)
    # Each thread draws and scores a batch of its own.
    alone = replace(scanner, workers=Workers(1, scanner.workers.chunk_size))

    def draw(batch: _Batch, *, joined: bool = False) -> Sequences:
        count = batch.n_sequences
        lengths = np.array([count * length]) if joined else np.full(count, length)
        return chain.sample(lengths, random_stream(goal.seed, "random genome", str(batch.number)))

    scores = scanner.workers.map(lambda batch: alone.best_scores(draw(batch)), batches)
    genomes = np.sort(np.concatenate(list(scores)).reshape(goal.repeats, -1))
    expected = goal.expected_elements or len(evidence.isolated_scores)
    if goal.false_positives is None:
        wanted = goal.precision or PUBLISHED_PRECISION
        each = [_precision_threshold(evidence, genome, expected, wanted) for genome in genomes]
        threshold = float(np.mean(each))
        rule = f"precision {wanted:g}"
    else:
        top = TopCalls(int(goal.false_positives * goal.repeats) + 1)

        def windows(batch: _Batch) -> tuple[Intervals, Floats]:
            sequence = draw(batch, joined=True)
            found, scores = concatenated(alone.map(top.candidates, sequence, sequence.whole()))
            return Intervals.of(batch.number, found.start, found.end), scores

        for part in scanner.workers.map(windows, batches):
            top.add(part)
        threshold = float(np.nextafter(top.finish().threshold, np.inf))
        rule = f"{goal.false_positives:g} expected false positives"

    candidates = candidate_thresholds(evidence.isolated_scores)
    thresholds = np.union1d(candidates, [threshold])
    recall = evidence.recalled(thresholds, in_context=False) / len(evidence.isolated_scores)
    false_calls = np.mean([_reaching(genome, thresholds) for genome in genomes], axis=0)
    true_calls = expected * recall
    curve = build_curve(
        thresholds,
        recall=recall,
        new_calls=false_calls,
        known_calls=true_calls,
        true_calls=true_calls,
        highest_trusted=candidates[-1],
    )
    return Choice(threshold, f"{rule} in order-{goal.markov_order} Markov sequence"), curve


def _batches(per_genome: int, length: int, repeats: int) -> list[_Batch]:
    """Return the batches of one random genome after another."""
    most = max(_BATCH_BASES // length, 1)
    counts = batch_sizes(per_genome, most)
    return [_Batch(number, count) for number, count in enumerate(counts * repeats)]


def _reaching(sorted_scores: Floats, thresholds: Floats) -> Floats:
    return len(sorted_scores) - np.searchsorted(sorted_scores, thresholds).astype(np.float64)


def _precision_threshold(
    evidence: Evidence, negatives: Floats, expected: float, wanted: float
) -> float:
    """Return the threshold of highest recall at a precision, interpolated between two positives."""
    thresholds = np.unique(evidence.isolated_scores)
    true_calls = (
        expected * evidence.recalled(thresholds, in_context=False) / len(evidence.isolated_scores)
    )
    precision = raw_precision(true_calls, true_calls + _reaching(negatives, thresholds))
    if not len(reached := np.flatnonzero(precision >= wanted)):
        raise unreachable(wanted, precision.max(), is_lower_bound=False)
    pair = slice(max(reached[0] - 1, 0), reached[0] + 1)
    return float(np.interp(wanted, precision[pair], thresholds[pair]))
