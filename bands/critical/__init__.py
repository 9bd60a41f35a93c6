"""Laws of maxima and of norms, and the critical values from them."""
