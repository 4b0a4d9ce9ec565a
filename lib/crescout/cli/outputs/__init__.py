"""Outputs that a command claims before its work, so that a bad path fails at once."""
