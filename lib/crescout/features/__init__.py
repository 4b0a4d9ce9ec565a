"""Numbers computed from a stretch of DNA."""
