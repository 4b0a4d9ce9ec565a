"""File syntax. No other layer knows it, or sees a 1-based coordinate."""
