from dataclasses import replace

import numpy as np
import pytest

from crescout import Model, SearchSpace, Sequences, Workers, find_cores
from crescout.base.dna import encode
from crescout.base.intervals import Intervals
from helpers import plant, triples


@pytest.fixture
def case(rng, planted):
    text = plant(rng, 5000, [rng.integers(900, 1500), 2400])
    model = replace(Model.load(planted.model), window=1200, step=70)
    return model, text, SearchSpace.of(Sequences.from_strings([text]))


def core_of(case, algorithm):
    model, _, space = case
    region = Intervals.of([0], [700], [4000])
    cores = find_cores(model, space, region, ["region"], algorithm, workers=Workers(2, 700))
    return cores.scores[0], *triples(cores.regions)[0][1:]


def positive_sites(case):
    model, text, _ = case
    found, weights = model.scorer.weighted_occurrences(encode(text))
    sites = zip(found.start.tolist(), found.end.tolist(), weights.tolist(), strict=True)
    return [site for site in sites if site[0] >= 700 and site[1] <= 4000]


def total(sites, start, end):
    return round(sum(weight for a, b, weight in sites if start <= a and b <= end), 6)


def test_2019_is_the_best_window_of_every_size(case):
    sites = positive_sites(case)
    windows = [
        (1000 * total(sites, start, start + size) / size, start, start + size)
        for size in (500, 600, 750, 1000, 1500, 2000, 2500, 3000)
        for start in range(700, 4000 - size + 1, 50)
    ]
    assert core_of(case, "2019") == pytest.approx(max(windows, key=lambda window: window[0]))


def test_2021_is_the_heaviest_of_each_windows_densest_stretch(case):
    sites, offers = positive_sites(case), []
    for window in range(700, 4000 - 1200 + 1, 70):
        centres = [c for a, b, _ in sites if window <= (c := (a + b) // 2) < window + 1200]
        stretches = [(a - 250, b + 250) for a in centres for b in centres if 0 <= b - a <= 700]
        if stretches:
            offers.append(max(stretches, key=lambda s: total(sites, *s) / (s[1] - s[0])))
    start, end = max(offers, key=lambda stretch: total(sites, *stretch))
    density = 1000 * total(sites, start, end) / (end - start)
    assert core_of(case, "2021") == pytest.approx((density, *np.clip([start, end], 700, 4000)))


def test_clusters_are_the_merged_surroundings_of_positive_occurrences(case):
    model, _, space = case
    sites, expected = positive_sites(case), []
    for centre in sorted((a + b) // 2 for a, b, _ in sites):
        if expected and centre - 250 < expected[-1][1]:
            expected[-1][1] = centre + 250
        else:
            expected.append([centre - 250, centre + 250])
    regions = Intervals.of(0, [4990, 700], [4993, 4000])  # the first is too short to have any
    clusters = find_cores(model, space, regions, ["none", "region"], "clusters")
    expected = np.clip(expected, 700, 4000).tolist()
    assert [list(cluster[1:]) for cluster in triples(clusters.regions)] == expected
    assert clusters.names == [f"region_{number + 1}" for number in range(len(expected))]
    densities = [1000 * total(sites, a, b) / (b - a) for a, b in expected]
    assert clusters.scores == pytest.approx(densities, abs=1e-4)
    assert not find_cores(model, space, regions[:1], ["none"], "clusters").names
