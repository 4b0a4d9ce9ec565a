from types import SimpleNamespace

import numpy as np
import pytest

import twins
from crescout.base.intervals import Intervals
from crescout.prediction import calls
from helpers import random_intervals, triples


@pytest.fixture
def windows(rng):
    chrom, index = np.divmod(np.flatnonzero(rng.random(400) < 0.7), 200)
    return Intervals.of(chrom, index * 10, index * 10 + 30), rng.integers(12, size=len(chrom)) / 1


def slow_calls(windows, threshold):
    scored = zip(triples(windows[0]), windows[1].tolist(), strict=True)
    return twins.merge((*place, score) for place, score in scored if score >= threshold)


def test_calls_at_every_threshold_equal_merging_anew(windows):
    levels, counts = calls.calls_per_threshold(windows)
    assert counts.tolist() == [len(slow_calls(windows, level)) for level in levels]
    regions, scores = calls.merged(windows, 9)
    assert [(*p, s) for p, s in zip(triples(regions), scores, strict=True)] == slow_calls(
        windows, 9
    )


def test_top_calls_find_the_highest_threshold_that_gives_enough(windows, monkeypatch):
    monkeypatch.setattr(calls, "_MIN_BUFFER", 20)
    top = calls.TopCalls(25)
    for first in range(0, len(windows[1]), 17):
        part = windows[0][first : first + 17], windows[1][first : first + 17]
        top.add(top.candidates(SimpleNamespace(at_least=lambda _, part=part: part)))
    threshold, (regions, _) = top.finish()
    assert threshold == max(t for t in range(12) if len(slow_calls(windows, t)) >= 25)
    assert triples(regions) == [call[:3] for call in slow_calls(windows, threshold)]


def test_the_counter_equals_merging_anew(rng, windows):
    thresholds, known = np.arange(1.0, 12), random_intervals(rng, 25, 2000, 90, 2)
    counter = calls.CallCounter(thresholds, known)
    places, scores = windows[0][windows[1] >= 1], windows[1][windows[1] >= 1]
    for part in (slice(0, 50), slice(50, None)):
        counter.add(places[part], np.searchsorted(thresholds, scores[part], "right"))
    expected, elements = np.zeros((len(thresholds), 5), int), triples(known.merged())
    for row, threshold in enumerate(thresholds):
        found = set()
        for chrom, start, end, _ in slow_calls(windows, threshold):
            held = {(c, a, b) for c, a, b in elements if c == chrom and a < end and start < b}
            found |= held
            expected[row] += not held, bool(held), 0, end - start, 0 if held else end - start
        expected[row, 2] = len(found)
    assert np.array(list(vars(counter.finish()).values())).T.tolist() == expected.tolist()
