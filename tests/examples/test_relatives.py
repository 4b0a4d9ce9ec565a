import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from crescout import Dataset, Settings, accuracies, cross_validate, read_groups
from crescout.examples.relatives import groups_within
from helpers import (
    element,
    random_dna,
    read_table,
    reverse_complement,
    unplaced,
    with_site,
    write_fasta,
    write_rows,
)


def diverged(rng, text, rate):
    """Change so many of the bases; a tenth of the changes are indels."""
    bases = list(text)
    for at in np.flatnonzero(rng.random(len(text)) < rate):
        changes = [base for base in "ACGT" if base != text[at]]
        is_indel = rng.random() < 0.1
        bases[at] = rng.choice(["", text[at] + random_dna(rng, 3)] if is_indel else changes)
    return "".join(bases)


def families(rng, count, size, length, rate):
    ancestors = [random_dna(rng, length) for _ in range(count)]
    return [diverged(rng, ancestor, rate) for ancestor in ancestors for _ in range(size)]


@pytest.mark.parametrize(("length", "rate"), [(200, 0.075), (500, 0.1), (3000, 0.075)])
def test_diverged_copies_on_either_strand_are_one_group(rng, length, rate):
    texts = families(rng, 8, 4, length, rate)
    texts[::3] = map(reverse_complement, texts[::3])
    groups = groups_within(unplaced("copies", texts))
    assert groups.tolist() == np.arange(8).repeat(4).tolist()


def test_shared_sites_and_a_common_repeat_make_no_family(rng):
    repeat = random_dna(rng, 200)
    texts = [with_site(rng, random_dna(rng, 200)) for _ in range(100)]
    texts += [random_dna(rng, 150) + "GA" * 40 + random_dna(rng, 150) for _ in range(30)]
    texts += [element(rng) for _ in range(30)]
    texts += [diverged(rng, repeat, 0.1) + random_dna(rng, 400) for _ in range(40)]
    groups = groups_within(unplaced("unrelated", texts))
    assert len(set(groups)) >= 0.95 * len(texts)


def test_families_with_nothing_in_common_are_at_chance():
    rng = np.random.default_rng(0)
    positives, negatives = (unplaced(name, families(rng, 60, 5, 300, 0.07)) for name in "pn")
    result = cross_validate(Dataset.assemble(positives, [negatives]), [Settings()])
    assert accuracies(result)[0][0].roc_auc.mean == pytest.approx(0.5, abs=0.13)
    assert [tested.distinct for tested in result.held_out()[Settings().label]] == [60, 60]


def test_memory_grows_with_the_sequences_and_not_their_pairs():
    rng = np.random.default_rng(0)
    copies = unplaced("copies", families(rng, 3, 1000, 300, 0.003))
    groups_within(copies[np.arange(9)])  # compiling takes memory too
    tracemalloc.start()
    groups = groups_within(copies)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert groups.tolist() == np.arange(3).repeat(1000).tolist()
    assert peak < 150 * len(copies.sequences.codes)


def test_named_groups_share_a_fold_across_classes(run):
    rng = np.random.default_rng(0)
    for name, make in (("p", element), ("n", random_dna)):
        write_fasta(Path(name), {f"{name}{i}": make(rng, 300) for i in range(30)})
    group_of = {f"{name}{i}": f"family {i % 10}" for name in "pn" for i in range(30)}
    write_rows(Path("groups"), [("Family", "ID"), *(row[::-1] for row in group_of.items())])
    assert read_groups("groups") == group_of
    options = "--method", "predictor", "--motifs", "iupac:GAGAG", "--groups", "groups"
    run("evaluate-crossval", "--positives", "p", "--negatives", "n", *options, "--scores", "scores")
    assert len({(group_of[row["name"]], row["fold"]) for row in read_table("scores")}) == 10
