"""The options of the EpiPredictor, and what it can do."""

from crescout.methods import options
from crescout.model.options import Option


class EpiPredictor(options.SvmSettings, options.OccurrenceSettings):
    """An SVM on the counts of single motifs, and a filter on GC content."""

    method = "epipredictor"

    select = options.SELECT
    min_gc = Option(
        0.44,
        "of a window in the EpiPredictor",
        group="published methods",
        unit="SHARE",
        limits=(0, 1),
    )

    default_step = 20
    published_negatives = ("markov",)
    trains_on_windows = True
