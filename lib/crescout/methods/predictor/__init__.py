"""The PREdictor (Ringrose et al. 2003), and its unweighted baseline."""
