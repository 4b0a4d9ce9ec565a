"""What every method provides, the scan, the model file, and the registry of methods."""
