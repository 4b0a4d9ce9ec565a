"""The comparison of two groups of long sequences by their transitions (Tu et al. 2017)."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from crescout.base.arrays import Bools, Floats, Ints
from crescout.base.classes import ByClass
from crescout.base.errors import CrescoutError
from crescout.base.intervals import Intervals
from crescout.base.randomness import random_stream
from crescout.base.sequences import Sequences
from crescout.base.tiles import Grid
from crescout.base.tracks import NO_TRACKS, Tracks
from crescout.base.workers import Workers
from crescout.examples import splits
from crescout.examples.examples import Examples
from crescout.examples.limits import MIN_POSITIVES
from crescout.examples.relatives import related_groups
from crescout.features.composition import code_counts, gc_share
from crescout.features.feature_set import FeatureSet
from crescout.formats.fold_table import FoldTable
from crescout.methods.transition_bart.settings import TransitionBart
from crescout.transitions import accuracy as models
from crescout.transitions import tree
from crescout.transitions.fragments import (
    Consistency,
    FragmentTest,
    false_positive_rates,
    fragment_tests,
    local_consistency,
)
from crescout.transitions.settings import Comparison

#: Per shuffle of the labels: redraws of the paths; and shuffles per search for fragments.
_REDRAWS, _SHUFFLES_PER_SEARCH = 100, 20


@dataclass(frozen=True)
class TransitionStudy:
    """All that a comparison finds."""

    #: Both groups, the positives first.
    examples: Examples
    labels: Bools
    differences: tree.Differences
    #: By kind and level: the selected transitions, their mean under shuffled labels, and p.
    counts: Ints
    expected_counts: Floats
    count_p_values: Floats
    #: By kind.
    path_p_values: list[float]
    #: By model: held-out scores, and the ROC AUC by length group.
    scores: dict[str, Floats]
    areas: dict[str, dict[str, float]]
    consistency: Consistency
    fragment_tests: list[FragmentTest]
    agreements: list[models.Agreement]


def compare_transitions(
    positives: Examples,
    negatives: Examples,
    request: Comparison | None = None,
    *,
    other: tuple[Examples, Examples] | None = None,
    tracks: Tracks = NO_TRACKS,
    conserved: Intervals | None = None,
    fold_table: FoldTable | None = None,
    groups: Mapping[str, str] | None = None,
    workers: Workers | None = None,
) -> TransitionStudy:
    """Run every analysis. `other` is a second pair of groups, such as another species's.

    Fragments, `tracks` and `conserved` are in the genome if both groups are regions of one, and
    else on the sequences, numbered from the first positive. `groups` names the group of relatives
    that a sequence belongs to.
    """
    request, workers = request or Comparison(), workers or Workers()
    settings = TransitionBart(
        order=request.order,
        select=request.select,
        trees=request.trees,
        seed=request.seed,
    )
    depth = request.order + 1
    both, labels = _joined(positives, negatives)
    sequences = both.oriented()

    def measured(name: str, own: Sequences) -> Floats:
        return FeatureSet([name], []).of_sequences(own, workers, is_whole=True)

    columns = measured(f"transitions:{request.order}", sequences)
    found = tree.Differences.of(columns, labels, depth, request.select)
    rng = random_stream(request.seed, "shuffles")
    batches = tree.shuffled_signs(
        columns, labels, request.select, request.permutations, rng, workers
    )
    shuffled_labels, shuffled = (np.concatenate(own) for own in zip(*batches, strict=True))
    counts, by_chance = (
        tree.counts_by_level(found.signs, depth),
        tree.counts_by_level(shuffled, depth),
    )
    rng, redraws = random_stream(request.seed, "paths"), _REDRAWS * request.permutations

    gc = gc_share(code_counts(sequences, sequences.whole(), workers))
    confounds = {models.LENGTH: np.log(sequences.lengths), models.GC: gc}
    folds = _folds(ByClass(positives, [negatives]), request, fold_table, groups)
    kmers = measured(f"words:{depth}", sequences)
    scores = models.held_out_scores(columns, kmers, confounds, labels, folds, settings, workers)

    def windows(is_positive: Bools, signs: np.ndarray) -> Consistency:
        return local_consistency(
            both[is_positive], signs, depth, Grid(request.fragment, request.step), workers
        )

    consistency = windows(labels, found.signs)
    if tests := fragment_tests(consistency, tracks, conserved):
        few = islice(
            map(windows, shuffled_labels, shuffled), -(-len(shuffled) // _SHUFFLES_PER_SEARCH)
        )
        rates = false_positive_rates(tests, (fragment_tests(own, tracks, conserved) for own in few))
        tests = [
            replace(own, false_positive_rate=rate) for own, rate in zip(tests, rates, strict=True)
        ]

    agreements = []
    if other:
        second, its_labels = _joined(*other)
        its_columns = measured(f"transitions:{request.order}", second.oriented())
        theirs = tree.Differences.of(its_columns, its_labels, depth, request.select)
        agreements = models.agreements(
            (columns, labels, found), (its_columns, its_labels, theirs), settings
        )
    return TransitionStudy(
        both,
        labels,
        found,
        counts,
        by_chance.mean(axis=1),
        (1 + (by_chance >= counts[:, None]).sum(axis=1)) / (1 + len(shuffled)),
        [
            tree.path_p_value(found.signs == sign, depth, redraws, rng, workers)
            for sign in tree.KINDS
        ],
        scores,
        {
            name: models.areas_by_length(own, labels, sequences.lengths)
            for name, own in scores.items()
        },
        consistency,
        tests,
        agreements,
    )


def _joined(positives: Examples, negatives: Examples) -> tuple[Examples, Bools]:
    for own in (positives, negatives):
        if len(own) < MIN_POSITIVES:
            raise CrescoutError(
                f"{own.name} has {len(own)} sequences; give at least {MIN_POSITIVES}"
            )
    both = Examples.concatenate([positives, negatives])
    if not both.is_placed.all():
        sequences = Sequences.concatenate([positives.oriented(), negatives.oriented()])
        both = Examples(both.name, sequences, sequences.whole(), both.is_placed | True)
    return both, np.arange(len(both)) < len(positives)


def _folds(
    classes: ByClass[Examples],
    request: Comparison,
    table: FoldTable | None,
    named_groups: Mapping[str, str] | None,
) -> list[splits.Split]:
    groups, rng = related_groups(classes, named_groups), random_stream(request.seed, "splits")
    if table:
        return splits.from_table(table, classes, groups, rng)
    return splits.k_fold(groups, min(request.folds, max(len(set(groups.positives)), 2)), rng)
