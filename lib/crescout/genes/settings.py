"""What a user can choose about target genes and their terms. Importing this is instant."""

ENRICHMENT_TESTS = ("hypergeometric", "ease")
TARGET_MODES = ("overlap-or-closest", "tss", "flanking")
PROMOTER_UPSTREAM, PROMOTER_DOWNSTREAM = 3000, 500
