from itertools import combinations

import numpy as np
import pytest

from crescout.learners.decision import Polynomial
from crescout.methods.mocca.vote import Vote


@pytest.mark.parametrize("n_classes", [2, 3, 4, 5])
def test_the_vote_equals_counting_every_duel(rng, n_classes):
    duels = list(combinations(range(n_classes), 2))
    functions = [Polynomial(0.0, [rng.normal(size=6)]) for _ in duels]
    columns, votes = rng.normal(size=(6, 200)), np.zeros((n_classes, 200))
    for (a, b), function in zip(duels, functions, strict=True):
        votes[np.where(function.terms[0] @ columns > 0, a, b), np.arange(200)] += 1
    assert (
        Vote(n_classes, functions).first_wins(columns).tolist() == (votes.argmax(0) == 0).tolist()
    )
