import numpy as np

import twins
from crescout import Motif
from crescout.base.dna import encode
from crescout.motifs.matching import find_occurrences
from helpers import random_dna


def test_occurrences_equal_the_twin(rng):
    motifs = [Motif("one", "A"), Motif("palindrome", "ACGT")]
    for length in rng.integers(3, 16, 5).tolist():
        pattern = "GA" + "".join(rng.choice(list(twins.ALLOWED), length - 2))
        motifs.append(Motif(pattern, pattern, int(rng.integers(2))))
    text = random_dna(rng, int(rng.choice([0, 3, 60, 9000])), 0.01)
    found = find_occurrences(motifs, encode(text))
    assert sorted(twins.listed(found)) == sorted(twins.occurrences(motifs, text))
    assert (np.diff(found.start + found.end) >= 0).all()
