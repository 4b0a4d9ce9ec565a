"""Any features with any learner, and the named sets of Podsiadlo et al. 2013."""
