"""The work of each command, as functions that return their results."""
