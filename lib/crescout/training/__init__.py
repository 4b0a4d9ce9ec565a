"""Fitting a method, its held-out scores, and cross-validation."""
