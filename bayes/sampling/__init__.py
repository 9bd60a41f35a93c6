"""From rows to samples: order, ties, gaps and uneven x."""
