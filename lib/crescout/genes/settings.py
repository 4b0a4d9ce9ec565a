"""What a user can choose about target genes and their terms. Importing this is instant."""

ENRICHMENT_TESTS = ("hypergeometric", "ease")
TARGET_MODES = ("overlap-or-closest", "tss", "flanking")
#: A promoter's reach from its start site, in bases.
PROMOTER_UPSTREAM = 3000
PROMOTER_DOWNSTREAM = 500
