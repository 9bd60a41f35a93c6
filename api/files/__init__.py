"""Reading curves from files and writing results to them."""
