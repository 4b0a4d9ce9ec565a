"""What is known of each unit: that it is a regulator's target, that it is not, or nothing."""

import logging
from collections.abc import Mapping, Sequence

import numpy as np

from crescout.base.arrays import Ints
from crescout.base.errors import CrescoutError, quoted
from crescout.regulons.settings import MIN_TARGETS
from crescout.regulons.units import Units

log = logging.getLogger(__name__)

TARGET = 1
UNKNOWN = 0
NON_TARGET = -1


def label_units(
    units: Units,
    groups: Ints,
    targets: Mapping[str, Sequence[str]],
    non_targets: Mapping[str, Sequence[str]],
) -> dict[str, Ints]:
    """Return each unit's label, by regulator. A regulator with too few targets is left out."""

    def units_named(names: Sequence[str], what: str) -> list[int]:
        distinct = list(dict.fromkeys(names))
        return list(units.index.find_all(distinct, what, "name no unit, or several"))

    labels = {}
    too_few = []
    for regulator, names in targets.items():
        known = np.full(len(units), UNKNOWN, np.int64)
        not_bound = non_targets.get(regulator, ())
        known[units_named(not_bound, f"non-targets of {regulator}")] = NON_TARGET
        known[units_named(names, f"targets of {regulator}")] = TARGET
        is_target = known == TARGET
        if min(len(set(groups[is_target])), len(set(groups[~is_target]))) < MIN_TARGETS:
            too_few.append(quoted(regulator))
        else:
            labels[regulator] = known
    problem = f"have under {MIN_TARGETS} separate promoters among their targets, or beside them"
    if not labels:
        example = quoted((units.genes[0] or units.names)[0])
        raise CrescoutError(f"all regulators {problem}; give more, with names like {example}")
    if too_few:
        examples = ", ".join(too_few[:5])
        log.warning("left out %d regulators that %s: %s", len(too_few), problem, examples)
    return labels
