"""Methods, the contract that their models share, and the scan."""
