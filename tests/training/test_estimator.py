import numpy as np
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, cross_val_score

import crescout
from crescout import SequenceClassifier
from helpers import MOTIFS, element, random_dna, with_site


@pytest.fixture(scope="module")
def labelled():
    rng = np.random.default_rng(0)
    sequences = [random_dna(rng, 300) for _ in range(45)] + [element(rng) for _ in range(30)]
    return sequences, ["background"] * 45 + ["element"] * 30


def test_it_works_in_scikit_learns_tools(labelled):
    classifier = SequenceClassifier("predictor", MOTIFS)
    assert cross_val_score(classifier, *labelled, cv=3, scoring="roc_auc").min() > 0.95
    search = GridSearchCV(classifier, {"window": [10, 300]}, cv=3).fit(*labelled)
    assert search.best_params_ == {"window": 300}
    assert search.best_score_ > 0.9


def test_its_threshold_holds_on_new_sequences():
    rng = np.random.default_rng(0)

    def labelled(count):
        weak = [with_site(rng, random_dna(rng, 200), "TGACTCAG") for _ in range(count)]
        return [random_dna(rng, 200) for _ in range(count)] + weak, [0] * count + [1] * count

    classifier = SequenceClassifier().fit(*labelled(150))
    sequences = labelled(500)[0]
    false_positives, recall = classifier.predict(sequences).reshape(2, -1).mean(axis=1)
    assert false_positives < 0.1 < 0.9 < recall
    assert classifier.predict(sequences[-1]).tolist() == classifier.predict(sequences[-1:]).tolist()


def test_it_does_not_win_on_length():
    rng = np.random.default_rng(0)

    def labelled(count):
        lengths = [*rng.integers(200, 600, count), *rng.integers(800, 2500, count)]
        return [random_dna(rng, length) for length in lengths], [0] * count + [1] * count

    classifier, (sequences, labels) = SequenceClassifier().fit(*labelled(150)), labelled(400)
    roc_auc = roc_auc_score(labels, classifier.decision_function(sequences))
    assert roc_auc == pytest.approx(0.5, abs=0.1)


def test_misuse_is_refused(labelled):
    with pytest.raises(NotFittedError):
        SequenceClassifier().predict(["ACGT"])
    with pytest.raises(ValueError, match="two classes"):
        SequenceClassifier().fit(labelled[0], [1] * 75)


@pytest.mark.parametrize("name", crescout.__all__)
def test_every_public_name_loads(name):
    assert getattr(crescout, name).__name__ == name
