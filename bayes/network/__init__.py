"""Two small networks on the wavelet tree: one reads the noise, the other sets the shrinkage."""
