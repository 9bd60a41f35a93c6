"""The questions that a fit answers."""


class Questions:
    """Methods of `Fit` that turn its posterior and noise model into decisions."""
