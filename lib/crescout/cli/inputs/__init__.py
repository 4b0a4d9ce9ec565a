"""Functions that turn the arguments which several commands share into objects."""
