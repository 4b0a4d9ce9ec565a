"""What a model learned: weights, motifs, sites, contributions and importance."""
