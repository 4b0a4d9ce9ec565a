import numpy as np
import pytest
from scipy.linalg import hadamard
from sklearn.linear_model import LogisticRegression

from crescout import Sequences
from crescout.kmers import ridge as word_ridge
from crescout.kmers.reading import N_CANONICAL, N_KMERS, canonical_kmers
from crescout.kmers.windows import Windows
from crescout.learners.logistic import fit_logistic
from helpers import element, random_dna


def test_logistic_regression_equals_scikit_learns(rng):
    features = rng.normal(size=(300, 4)) * [1, 10, 0.1, 1] + 5
    labels = features[:, 0] - features[:, 3] + rng.normal(size=300) > 1
    standard = (features - features.mean(axis=0)) / features.std(axis=0)
    for is_non_negative, used in ((False, [0, 1, 2, 3]), (np.arange(4) == 3, [0, 1, 2])):
        intercept, weights = fit_logistic(features, labels, 2.0, is_non_negative)
        peer = LogisticRegression(C=0.5, tol=1e-9).fit(standard[:, used], labels)
        expected = peer.decision_function(standard[:, used])
        assert intercept + features @ weights == pytest.approx(expected, abs=1e-3)


@pytest.fixture
def windows():
    rng = np.random.default_rng(0)
    classes = [
        Sequences.from_strings(make(rng, 100) for _ in range(24)) for make in (element, random_dna)
    ]
    return Windows.of(classes, np.arange(48), np.zeros(48, bool), 100)


def test_word_tables_equal_kernel_ridge_regression(windows, monkeypatch):
    monkeypatch.setattr(word_ridge, "_TOLERANCE", 1e-5)
    taper, words = np.array([0.5, 0.3, 0.2]), canonical_kmers(8)[1]
    profile = np.append(windows.boxes.profile(taper), 0)
    counts = np.array([np.bincount(row, profile, N_CANONICAL + 2) for row in windows.words])
    spread = (counts[:, words] / np.bincount(words)[words]).reshape(-1, 256, 256)
    effects = (hadamard(256) @ spread @ hadamard(256)).reshape(-1, N_KMERS)
    trains = windows.fold != 0
    effects -= effects[trains].mean(axis=0)
    kernel = effects * word_ridge._prior(False)[1] @ effects[trains].T
    ridge = 0.6 * kernel[trains].diagonal().mean() * np.eye(trains.sum())
    labels = windows.is_positive[trains] - windows.is_positive[trains].mean()
    expected = kernel @ np.linalg.solve(kernel[trains] + ridge, labels)
    tables = word_ridge.fit_word_tables(windows, taper, np.ones(48, bool))
    scores = windows.collect(taper, tables)[:, 0]
    assert scores - scores[trains].mean() == pytest.approx(expected, abs=0.01)


def test_a_folds_table_does_not_know_its_labels(windows):
    taper, everything = np.array([1.0, 0, 0]), np.ones(48, bool)
    flipped = Windows(**vars(windows) | {"is_positive": windows.is_positive ^ (windows.fold == 3)})
    before, after = (
        word_ridge.fit_word_tables(own, taper, everything) for own in (windows, flipped)
    )
    change = np.abs(after - before).max(axis=0) / np.abs(before).max(axis=0)
    assert change[3] < 0.05 < np.delete(change, 3).min()
