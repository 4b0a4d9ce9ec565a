"""Motifs and their occurrences in DNA."""
