"""Whether the transitions that one data set favours hold in a second."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from crescout.features.transitions import in_paths
from crescout.learners.ranks import roc_auc
from crescout.methods.transition_bart.fit import fit_selected_bart
from crescout.methods.transition_bart.settings import TransitionBart
from crescout.transitions.measured import MeasuredGroups
from crescout.transitions.tree import FAVOURED, NEITHER


@dataclass(frozen=True)
class Agreement:
    """How a group of the favoured transitions does in a second data set."""

    group: str
    count: int
    also_favoured: int
    #: Fisher's, one-sided.
    p_value: float
    mean_roc_auc: float
    #: Of a model of these transitions that was trained on the first set.
    model_roc_auc: float


def agreements(
    first: MeasuredGroups, second: MeasuredGroups, settings: TransitionBart
) -> list[Agreement]:
    """Return a row for each group of the first set's transitions that is not empty."""
    is_favoured = first.differences.signs == FAVOURED
    is_also_favoured = second.differences.signs == FAVOURED
    groups = {
        "favoured or disfavoured": first.differences.signs != NEITHER,
        "favoured": is_favoured,
        "favoured, in paths": in_paths(is_favoured),
        "favoured, not in paths": is_favoured & ~in_paths(is_favoured),
    }
    unselected = settings.replace(select=1.0)
    rows = []
    for name, is_member in groups.items():
        if not is_member.any():
            continue
        columns = first.frequencies[is_member]
        bart = fit_selected_bart(
            columns[:, first.is_positive], columns[:, ~first.is_positive], unselected
        )
        scores = bart.decide(second.frequencies[is_member])
        is_counted = is_member & is_favoured
        count = int(is_counted.sum())
        shared = int((is_counted & is_also_favoured).sum())
        p_value = stats.hypergeom.sf(shared - 1, len(is_favoured), is_also_favoured.sum(), count)
        roc_aucs = second.differences.roc_aucs[is_counted]
        rows.append(
            Agreement(
                group=name,
                count=count,
                also_favoured=shared,
                p_value=float(p_value),
                mean_roc_auc=float(roc_aucs.mean()) if count else np.nan,
                model_roc_auc=roc_auc(scores, second.is_positive),
            )
        )
    return rows
