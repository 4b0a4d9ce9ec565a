"""The options of kmer-motif-net, and what it can do."""

from crescout.methods.kmer_motif.settings import KmerMotif


class KmerMotifNet(KmerMotif):
    """It has no options beyond kmer-motif's: held-out examples decide which parts join."""

    method = "kmer-motif-net"
