"""How many examples are enough."""

MIN_POSITIVES = 5
#: A genome that holds a smaller share of the positives is not theirs.
MIN_SHARE_FOUND = 0.1

MAX_EXAMPLES = 10_000_000
