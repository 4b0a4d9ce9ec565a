"""Bacterial regulons from sequence and position (Elati et al. 2013)."""
