"""One small module per executable.

Each imports the library inside its `run`, so that `--help` does not wait for numpy and numba. It
turns its arguments into objects with the functions of `inputs`, calls the library, and writes what
it has staged with those of `outputs`.

Polars and matplotlib are slow to load, so a branch that alone needs one imports it there.
"""
