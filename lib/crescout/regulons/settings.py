"""What a user can choose about a regulon. Importing this is instant."""

WEIGHTED = "weighted"
#: The boosting of Elati et al. 2013.
TWO_VIEW = "two-view"
#: The first is the default.
REGULON_METHODS = (WEIGHTED, TWO_VIEW)
PROMOTER_LENGTH = 400
#: By default, genes of one strand are joined if at most this many bases lie between them.
OPERON_GAP = 50
#: The fewest separate promoters that a regulator needs among its targets, and among the rest.
MIN_TARGETS = 6
