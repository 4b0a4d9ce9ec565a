"""One small module per executable.

They import the library inside `run`, so that `--help` does not wait for numpy and numba.
"""
