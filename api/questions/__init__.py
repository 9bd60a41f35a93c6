"""Each question that a fit answers, with its result."""
