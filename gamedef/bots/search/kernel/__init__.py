"""The search's algorithms. They are written once, in the subset of Python that `subset` describes, for any host."""
