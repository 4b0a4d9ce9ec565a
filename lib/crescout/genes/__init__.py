"""Regions and genes: targets, overlaps and enriched terms."""
