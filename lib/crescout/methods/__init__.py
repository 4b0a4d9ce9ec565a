"""One folder per method, with its `settings`, its `fit` and the `scorer` that it stores."""
