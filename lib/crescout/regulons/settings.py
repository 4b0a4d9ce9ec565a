"""What a user can choose about a regulon. Importing this is instant."""

REGULON_METHODS = ("weighted", "two-view")
PROMOTER_LENGTH, OPERON_GAP, MIN_TARGETS = 400, 50, 6
