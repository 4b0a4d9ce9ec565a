"""Finding the motifs that tell positives from negatives."""
