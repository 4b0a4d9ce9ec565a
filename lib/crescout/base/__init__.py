"""What every layer shares: DNA codes, intervals, errors, threads and the numba decorator."""
