"""kmer-motif: a linear model of k-mers, motifs and composition."""
