from helpers import random_intervals, triples


def bases(intervals):
    return {(c, i) for c, start, end in triples(intervals) for i in range(start, end)}


def test_overlaps_equal_a_comparison_of_all_pairs(rng):
    a, b = random_intervals(rng, 60), random_intervals(rng, 25)
    expected = [
        (i, j)
        for i, (a_chrom, a_start, a_end) in enumerate(triples(a))
        for j, (b_chrom, b_start, b_end) in enumerate(triples(b))
        if a_chrom == b_chrom and a_start < b_end and b_start < a_end
    ]
    assert list(zip(*a.overlap_pairs(b), strict=True)) == expected
    overlapping = {i for i, _ in expected}
    assert a.overlaps(b).tolist() == [i in overlapping for i in range(60)]


def test_merging_keeps_the_bases_and_leaves_gaps_between(rng):
    intervals = random_intervals(rng, 40)
    merged = intervals.merged()
    assert bases(merged) == bases(intervals)
    assert (merged.lo[1:] > merged.hi[:-1]).all()


def test_without_is_set_difference_per_interval(rng):
    a, b = random_intervals(rng, 20), random_intervals(rng, 20)
    parts, owner = a.without(b)
    for index in range(len(a)):
        assert bases(parts[owner == index]) == bases(a[index : index + 1]) - bases(b)
