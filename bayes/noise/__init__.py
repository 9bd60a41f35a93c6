"""The noise: one model, however it was learned."""
