"""BART on the Markov transitions of whole sequences (Tu et al. 2017)."""
