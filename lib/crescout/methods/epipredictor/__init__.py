"""The EpiPredictor (Zeng et al. 2012)."""
