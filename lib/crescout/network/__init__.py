"""A small convolutional network of DNA: its layers, its forward pass and its training."""
