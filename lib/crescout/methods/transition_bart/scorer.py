"""transition-bart stores a decision function of features, as the custom method does."""

from crescout.methods.custom.scorer import WholeFeatureScorer

__all__ = ["WholeFeatureScorer"]
