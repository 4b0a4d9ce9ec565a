"""The options that several methods share. Importing this is instant.

A method takes a group of options by deriving from its class, and a single one by naming it.
"""

from collections.abc import Mapping

from crescout.base.errors import UsageError
from crescout.model.options import Option
from crescout.model.settings import Settings

STRANDED = Option(
    False, "tell the strands apart, as for RNA or for promoters that are aligned on their start"
)
WHOLE = Option(False, "take --features of each whole sequence, whatever its length")
SELECT: Option[float | None] = Option(
    None, "keep the features with a Welch's p under this", unit="P", limits=(1e-12, 1)
)
UNCOVERED = Option(
    "zero",
    "in a track's mean, such a base is 0 or is skipped",
    group="signal",
    choices=("zero", "skip"),
)
TREES = Option(500, "of a forest, or of BART", group="learners", limits=(1, 5000))


class OccurrenceSettings(Settings):
    """Of a method that counts the occurrences of motifs: where a PWM is said to occur."""

    #: A score by a PWM's name, or by "" for all of them.
    motif_threshold: Option[Mapping[str, float]] = Option({})
    motif_p_value: Option[float | None] = Option(
        None,
        "or where this share of random sites does (default: 0.0005)",
        group="motifs",
        unit="P",
        limits=(1e-12, 0.1),
    )
    motif_rate: Option[float | None] = Option(
        None,
        "or this often per kb of random sequence with the negatives' bases",
        group="motifs",
        unit="N",
        limits=(1e-6, 200),
    )

    @property
    def uses_motifs(self) -> bool:
        return True

    def check(self) -> None:
        super().check()
        rules = self.motif_threshold.get(""), self.motif_p_value, self.motif_rate
        if sum(rule is not None for rule in rules) > 1:
            raise UsageError("give only one of --motif-threshold, --motif-p-value and --motif-rate")

    def idle_options(self) -> set[str]:
        idle = super().idle_options()
        if not self.uses_motifs:
            idle |= {"motif_threshold", "motif_p_value", "motif_rate"}
        return idle


class SvmSettings(Settings):
    """Of a method that fits support vector machines."""

    kernel = Option(
        "quadratic", "of an SVM", group="learners", choices=("linear", "quadratic", "cubic", "rbf")
    )
    cost = Option(1.0, "of an SVM", group="learners", unit="C", limits=(0.0001, 1000))
    nu: Option[float | None] = Option(
        None, "makes an SVM a nu-SVC, which has no cost", group="learners", limits=(0.001, 1)
    )
    gamma: Option[float | None] = Option(
        None,
        "of its kernel (default: one over the number of features)",
        group="learners",
        limits=(1e-6, 100),
    )
    coef0 = Option(0.0, "the constant of a polynomial kernel", group="learners", limits=(0, 100))

    def idle_options(self) -> set[str]:
        idle = super().idle_options()
        if self.nu is not None:
            idle |= {"cost"}
        if self.kernel == "linear":
            idle |= {"gamma", "coef0"}
        if self.kernel == "rbf":
            idle |= {"coef0"}
        return idle


class ForestSettings(Settings):
    """Of a method that grows random forests."""

    trees = TREES
    max_depth: Option[int | None] = Option(
        None, "of its trees (default: no limit)", group="learners", limits=(1, 1000)
    )


class LogOddsSettings(Settings):
    """Of a method that weighs features by their log-odds."""

    weight_mode = Option(
        "predictor",
        "of log-odds weights",
        group="learners",
        choices=("predictor", "zero", "constant", "ppv", "bippv"),
    )
    pseudocount = Option(1.0, "of the mode constant", group="learners", limits=(1e-9, 1e6))

    def idle_options(self) -> set[str]:
        idle = super().idle_options()
        if self.weight_mode != "constant":
            idle |= {"pseudocount"}
        return idle
