"""The curves, noises and designs that the default prior stands for and is tried on."""
