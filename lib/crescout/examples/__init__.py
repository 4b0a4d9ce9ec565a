"""Positives and negatives: loading and making them, their relatives, and their folds."""
