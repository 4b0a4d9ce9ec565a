import numpy as np
import pytest

from crescout.formats.region_lines import bed_lines
from crescout.formats.regions import Regions, parse_regions
from helpers import random_intervals, triples


@pytest.mark.parametrize("count", [0, 20])
@pytest.mark.parametrize("is_named", [False, True])
def test_regions_made_in_memory_equal_their_parsed_bed(rng, count, is_named):
    chromosomes = ["chr1", "chr2", "chrX", "unused"]
    intervals = random_intervals(rng, count)
    names = [f"peak{number}" for number in range(count)] if is_named else None
    lines = list(bed_lines(chromosomes, intervals, [names] if is_named else []))
    parsed = parse_regions("peaks", "\n".join(lines).encode(), may_be_empty=True)

    made = Regions.of("peaks", chromosomes, intervals, names)

    assert made.chromosomes == parsed.chromosomes
    assert triples(made.intervals) == triples(parsed.intervals)
    assert made.names.to_list() == parsed.names.to_list()
    assert made.strands.tolist() == parsed.strands.tolist()
    _, rows = made.as_written(np.ones(count, bool))
    assert rows.to_list() == lines
