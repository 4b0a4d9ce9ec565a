"""Markov transitions that set two groups of long sequences apart (Tu et al. 2017)."""
