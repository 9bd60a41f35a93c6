"""The default prior's network and its weights."""
