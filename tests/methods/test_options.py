"""The learners, and the options of the published methods."""

from math import log

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import twins
from crescout import Dataset, Matrix, Model, Motif, Sequences, Settings, train
from crescout.base.dna import encode
from crescout.learners.log_odds import log_odds
from crescout.methods.custom.settings import LEARNERS, Custom
from crescout.motifs.matching import find_occurrences
from helpers import MOTIFS, element, random_dna, unplaced

EVERYTHING = ["nOcc", "nPair", "nOccPair", "nPair2D", "PEDI", "nPairDH", "GC", "spectrum:3"]
DISTANCES = ["MDP", "MDPA", "MDD", "MDDA", "MDM"]
VARIATIONS = [
    *({"learner": name, "features": EVERYTHING} for name in LEARNERS),
    *({"learner": name, "features": DISTANCES} for name in ("svm", "forest", "lda", "perceptron")),
    *(
        {"learner": "log-odds", "features": ["nPair"], "weight_mode": mode}
        for mode in Custom.weight_mode.choices
    ),
    *(
        {"features": ["nOcc", "nPair"], "kernel": kernel, "nu": 0.3}
        for kernel in Custom.kernel.choices
    ),
    {"features": ["nOcc"], "window": 100, "train_step": 50},
    {"features": ["spectrum:5"], "kernel": "cubic", "coef0": 1, "motifs": ()},
    {"method": "svm-mocca", "nu": 0.5},
    {"method": "svm-mocca", "context": ["motifs", "gc"]},
    {"method": "rf-mocca", "trees": 20, "max_depth": 3, "window": 150, "train_step": 75},
]


@pytest.mark.parametrize("options", VARIATIONS, ids=str)
def test_it_learns_the_elements_and_survives_saving(examples, options, tmp_path):
    model = train(examples, Settings(**{"method": "custom", "motifs": MOTIFS} | options))
    model.save(tmp_path / "model.zip")
    rng = np.random.default_rng(1)
    tests = Sequences.from_strings(
        make(rng, 300) for make in (element, random_dna) for _ in range(30)
    )
    scores = Model.load(tmp_path / "model.zip").scanner().best_scores(tests)
    assert scores.tolist() == model.scanner().best_scores(tests).tolist()
    assert roc_auc_score(np.arange(60) < 30, scores) > 0.9
    assert all(np.isfinite(group.values).all() for group in model.scorer.explain())


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("predictor", [log(3), log(10), log(2)]),
        ("zero", [log(3), 0, 0]),
        ("constant", [log(2 * 8 / 6), log(2 * 6 / 2), log(2)]),
        ("ppv", [3 / 4, 1, 0]),
        ("bippv", [2 / 4, 1, 0]),
    ],
)
def test_weight_modes_worked_by_hand(mode, expected):
    weights = log_odds(np.array([6.0, 4, 0]), 2, np.array([4.0, 0, 0]), 4, mode, pseudocount=2)
    assert weights == pytest.approx(expected)


@pytest.mark.parametrize(
    "pairing",
    [
        ["between-ends"],
        ["no-overlap"],
        ["no-same-motif"],
        ["no-mixed", "between-ends", "no-overlap"],
    ],
)
def test_the_predictors_pairing_rules(examples, pairing):
    text = element(np.random.default_rng(1), 280) + "GA" * 10
    found, expected = twins.occurrences(MOTIFS, text), 0
    for index, a in enumerate(found):
        for b in found[index:]:
            gap = max(a[1] - b[2], b[1] - a[2])
            distance = gap if "between-ends" in pairing else abs(twins.centre(a) - twins.centre(b))
            broken = {"no-same-motif" if a[0] == b[0] else "no-mixed"}
            if gap <= 0:
                broken.add("no-overlap")
            expected += 0 <= distance <= 40 and not broken & set(pairing)
    settings = Settings("dummy-predictor", MOTIFS, pair_distance=40, pairing=pairing)
    (score,) = train(examples, settings).scanner().best_scores(Sequences.from_strings([text]))
    assert score == pytest.approx(expected / 0.3)


def test_the_epipredictor_counts_occurrences_where_both_filters_pass(examples, rng):
    rich, few = element(rng), random_dna(rng, 300)
    poor = rich[:200] + "A" * 100
    gc = [(text.count("G") + text.count("C")) / 300 for text in (rich, poor)]
    tests = Sequences.from_strings([rich, few, poor])
    counts = [len(twins.occurrences(MOTIFS, text)) for text in (rich, few, poor)]
    for min_gc, expected in ((gc[0], [counts[0], 0, 0]), (gc[1], [counts[0], 0, counts[2]])):
        settings = Settings("epipredictor", MOTIFS, min_gc=min_gc, kernel="rbf")
        assert train(examples, settings).scanner().best_scores(tests).tolist() == expected


def test_a_matrix_occurs_as_often_as_asked_in_sequence_like_the_negatives():
    rng = np.random.default_rng(0)

    def at_rich(length):
        return "".join(rng.choice(list("ACGT"), length, p=[0.35, 0.15, 0.15, 0.35]))

    weights = rng.normal(size=(12, 4)) + np.array([0.7, 0, 0, 0.7])
    motifs = [Matrix.of("MA1.1 at", weights), Matrix.of("other", weights), Motif("word", "TTGA")]
    classes = [unplaced(name, [at_rich(500) for _ in range(30)]) for name in "pn"]
    data, codes = Dataset.assemble(classes[0], classes[1:]), encode(at_rich(200_000))

    def used(**options):
        return train(data, Settings("predictor", motifs, **options)).scorer.used_motifs()

    def per_kb(motif):
        return len(find_occurrences([motif], codes)) / 200

    assert per_kb(used(motif_rate=3)[0]) == pytest.approx(3, rel=0.2)
    assert per_kb(used(motif_p_value=3 / 2000)[0]) > 6  # of equal bases, where A and T are rarer
    assert [pwm.threshold for pwm in used(motif_threshold={"at": 2, "": 5})[:2]] == [2, 5]
