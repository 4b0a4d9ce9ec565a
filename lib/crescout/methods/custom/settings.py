"""The options of the methods that are a set of features and a learner, and what they can do."""

from collections.abc import Sequence
from typing import ClassVar

from crescout.base.errors import UsageError
from crescout.features.names import STRANDED, WITHOUT_MOTIFS, FeatureName
from crescout.methods import options
from crescout.methods.mocca.settings import Mocca
from crescout.model.options import Option

#: The learners, and the options that each reads.
LEARNERS = {
    "svm": {"kernel", "cost", "nu", "gamma", "coef0"},
    "forest": {"trees", "max_depth"},
    "log-odds": {"weight_mode", "pseudocount"},
    "sum": set(),
    "lda": set(),
    "perceptron": set(),
    "bayes-net": {"max_parents"},
    "bart": {"trees"},
}


class FeatureSettings(
    options.LogOddsSettings,
    options.ForestSettings,
    options.SvmSettings,
    options.OccurrenceSettings,
):
    """Any learner, on the features that a subclass names."""

    learner = Option("svm", choices=tuple(LEARNERS))
    select = options.SELECT
    whole = options.WHOLE
    stranded = options.STRANDED
    uncovered = options.UNCOVERED
    max_parents = Option(3, "of a Bayesian network", group="learners", limits=(1, 6))

    longest_window = 10_000
    fixed_features: ClassVar[tuple[str, ...]] = ()

    @property
    def feature_names(self) -> list[FeatureName]:
        return [FeatureName.parse(name) for name in self.fixed_features]

    @property
    def _kinds(self) -> set[str]:
        return {name.kind for name in self.feature_names}

    @property
    def uses_motifs(self) -> bool:
        return bool(self._kinds - WITHOUT_MOTIFS)

    @property
    def needs_occurrences(self) -> bool:
        return self.uses_motifs and "TRAP" not in self._kinds  # an affinity has no threshold

    @property
    def reads_sequence(self) -> bool:
        return self._kinds != {"tracks"}

    @property
    def reads_signal(self) -> bool:
        return "tracks" in self._kinds

    @property
    def is_stranded(self) -> bool:
        return bool(self._kinds & STRANDED)

    @property
    def is_whole(self) -> bool:
        return self.whole

    @property
    def label(self) -> str:
        return f"{self.method}({self.learner})"

    def idle_options(self) -> set[str]:
        of_any_learner = set().union(*LEARNERS.values())
        idle = super().idle_options() | (of_any_learner - LEARNERS[self.learner])
        if not self.reads_signal:
            idle |= {"uncovered"}
        if not self.is_stranded:
            idle |= {"stranded"}
        return idle


class EnhancerEpi(FeatureSettings):
    """Chromatin marks alone (Podsiadlo et al. 2013)."""

    method = "enhancer-epi"
    fixed_features = ("tracks",)


class EnhancerMot(FeatureSettings):
    """The affinities of motifs alone (Podsiadlo et al. 2013)."""

    method = "enhancer-mot"
    fixed_features = ("TRAP",)


class EnhancerAll(FeatureSettings):
    """Chromatin marks and motifs together (Podsiadlo et al. 2013)."""

    method = "enhancer-all"
    fixed_features = ("tracks", "TRAP")


class Custom(FeatureSettings):
    """The user's own choice of features (Bredesen and Rehmsmeier 2021)."""

    method = "custom"

    features: Option[Sequence[str]] = Option(())

    published_negatives = Mocca.published_negatives

    @property
    def feature_names(self) -> list[FeatureName]:
        return list(dict.fromkeys(map(FeatureName.parse, self.features)))

    @property
    def label(self) -> str:
        return f"{self.learner}({' '.join(map(str, self.feature_names))})"

    def check(self) -> None:
        if not self.feature_names:
            raise UsageError("--features and --method custom go together; give both or neither")
        super().check()
