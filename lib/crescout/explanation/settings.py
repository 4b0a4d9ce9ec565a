"""What a user can choose about an explanation. Importing this is instant."""

#: Runs of Boruta with added noise. Podsiadlo et al. 2013 use 30.
CONTROL_RUNS = 5
