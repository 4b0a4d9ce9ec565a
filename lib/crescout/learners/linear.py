"""Linear discriminant analysis and the averaged perceptron, by scikit-learn."""

from typing import Any

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import SGDClassifier

from crescout.base.arrays import Floats
from crescout.learners.decision import Polynomial

_EPOCHS = 100


def fit_lda(positives: Floats, negatives: Floats) -> Polynomial:
    """Fit LDA with a shrunk covariance (Ledoit and Wolf 2004): features may outnumber examples."""
    lda = LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto", priors=np.full(2, 0.5))
    return _fitted(lda, positives, negatives)


def fit_perceptron(positives: Floats, negatives: Floats, rng: np.random.Generator) -> Polynomial:
    """Return the mean of the perceptron's weights over all its steps (Freund and Schapire 1999)."""
    perceptron = SGDClassifier(
        loss="perceptron",
        penalty=None,
        learning_rate="constant",
        eta0=1,
        average=True,
        max_iter=_EPOCHS,
        tol=None,
        random_state=int(rng.integers(1 << 31)),
    )
    return _fitted(perceptron, positives, negatives)


def _fitted(classifier: Any, positives: Floats, negatives: Floats) -> Polynomial:
    """Fit on standardised features, and fold the scaling into the decision function."""
    rows = np.concatenate([positives, negatives], axis=1).T
    means = rows.mean(axis=0)
    varies = np.ptp(rows, axis=0) > 0
    weights = np.zeros(len(means))
    if not varies.any():
        return Polynomial(0.0, [weights])
    deviations = rows[:, varies].std(axis=0)
    labels = np.arange(len(rows)) < positives.shape[1]
    classifier.fit((rows - means)[:, varies] / deviations, labels)
    weights[varies] = classifier.coef_[0] / deviations
    return Polynomial(float(classifier.intercept_[0] - weights @ means), [weights])
