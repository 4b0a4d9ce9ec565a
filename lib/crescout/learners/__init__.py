"""Learners, which fit with a library and keep the result as plain arrays."""
