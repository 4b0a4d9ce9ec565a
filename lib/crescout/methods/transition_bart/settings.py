"""The options of transition-bart, and what it can do."""

from crescout.features.names import MAX_ORDER
from crescout.methods import options
from crescout.model.options import Option
from crescout.model.settings import Settings

#: The p-value under which Tu et al. 2017 select a transition.
SELECTION_LEVEL = 0.05


class TransitionBart(Settings):
    """It always reads whole sequences, on one strand, so `whole` and `stranded` only confirm it."""

    method = "transition-bart"

    select = options.SELECT
    whole = options.WHOLE
    stranded = options.STRANDED
    trees = options.TREES
    order = Option(
        5,
        "the longest context in transition-bart",
        group="published methods",
        limits=(0, MAX_ORDER),
    )
    paths_only = Option(
        False, "have it keep only the transitions that lie in paths", group="published methods"
    )

    is_whole = True
    is_stranded = True
