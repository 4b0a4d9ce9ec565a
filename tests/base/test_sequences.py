import pytest

from crescout import Sequences, Workers
from crescout.base import dna
from crescout.base.tiles import Grid, map_tiles
from helpers import random_dna, random_intervals, reverse_complement, strings, triples


def test_fetch_equals_slicing(rng):
    texts = [random_dna(rng, 400, 0.05) for _ in range(3)]
    places = random_intervals(rng, 50)
    fetched = Sequences.from_strings(texts).fetch(places)
    assert strings(fetched) == [texts[c][start:end] for c, start, end in triples(places)]


def test_case_rna_and_ambiguity_codes():
    assert dna.decode(dna.encode("acgu RYn-")) == "ACGTNNNN"
    with pytest.raises(ValueError, match="IUPAC"):
        dna.encode("ACGE")


def test_reverse_complement(rng):
    text = random_dna(rng, 50, 0.1)
    assert dna.decode(dna.reverse_complement(dna.encode(text))) == reverse_complement(text)


def test_tiles_hold_each_window_once_with_its_context(rng):
    texts = [random_dna(rng, 500) for _ in range(3)]
    grid = Grid(int(rng.integers(1, 30)), int(rng.integers(1, 40)), int(rng.integers(20)))
    targets = random_intervals(rng, 20, longest=200)
    targets = targets[targets.lengths >= grid.window]

    def windows(tile):
        return [
            dna.decode(tile.codes[i * grid.step - grid.context :][: grid.window + 2 * grid.context])
            for first, count in zip(tile.first, tile.count, strict=True)
            for i in range(first, first + count)
        ]

    tiles = map_tiles(windows, Sequences.from_strings(texts), targets, grid, Workers(2, 64))
    padded = ["N" * grid.context + text + "N" * grid.context for text in texts]
    assert [window for tile in tiles for window in tile] == [
        padded[c][i : i + grid.window + 2 * grid.context]
        for c, start, end in triples(targets)
        for i in range(start, end - grid.window + 1, grid.step)
    ]
