"""kmer-motif-net, the default: kmer-motif with known motifs, and a small network beside it."""
