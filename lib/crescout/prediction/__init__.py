"""Using a model: thresholds, calls, cores, and the scores of sequences and variants."""
