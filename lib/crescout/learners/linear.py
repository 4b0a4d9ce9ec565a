"""Linear discriminant analysis and the averaged perceptron, by scikit-learn."""

from typing import Any

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import SGDClassifier

from crescout.base.arrays import Floats
from crescout.learners.decision import Polynomial

_EPOCHS = 100


def fit_lda(first: Floats, second: Floats) -> Polynomial:
    """The covariance is shrunk (Ledoit and Wolf 2004), since features may outnumber examples."""
    return _fitted(LinearDiscriminantAnalysis("lsqr", "auto", np.full(2, 0.5)), first, second)


def fit_perceptron(first: Floats, second: Floats, rng: np.random.Generator) -> Polynomial:
    """Return the mean of the perceptron's weights over all its steps (Freund and Schapire 1999)."""
    perceptron = SGDClassifier(
        "perceptron", penalty=None, learning_rate="constant", eta0=1, average=True,
        max_iter=_EPOCHS, tol=None, random_state=int(rng.integers(1 << 31)),
    )  # fmt: skip
    return _fitted(perceptron, first, second)


def _fitted(classifier: Any, first: Floats, second: Floats) -> Polynomial:
    """Fit on standardised features, and fold that into the form."""
    rows = np.concatenate([first, second], axis=1).T
    means, varies = rows.mean(axis=0), np.ptp(rows, axis=0) > 0
    weights = np.zeros(len(means))
    if not varies.any():
        return Polynomial(0.0, [weights])
    spreads = rows[:, varies].std(axis=0)
    classifier.fit((rows - means)[:, varies] / spreads, np.arange(len(rows)) < first.shape[1])
    weights[varies] = classifier.coef_[0] / spreads
    return Polynomial(float(classifier.intercept_[0] - weights @ means), [weights])
